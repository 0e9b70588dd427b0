package pattern

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"
	"unicode/utf8"
)

// oracle answers each question with re, in byte offsets; null means invalid.
const oracle = `
import json, re, sys
if sys.version_info < (3, 11):
    sys.exit(3)
def answer(r, text):
    def span(m):
        return [len(text[:i].encode()) for i in m.span()] if m else [-1, -1]
    return {"Spans": [span(r.search(text)), span(r.search(text, 1))],
            "Match": bool(r.match(text)), "Full": bool(r.fullmatch(text))}
def answers(q):
    try:
        r = re.compile(q["Expr"])
    except (re.error, OverflowError):
        return None
    return [answer(r, text) for text in q["Texts"] or []]
json.dump([answers(q) for q in json.load(sys.stdin.buffer)], sys.stdout)
`

type question struct {
	Expr  string
	Texts []string
}

type answer struct {
	Spans       [2][2]int
	Match, Full bool
}

func ask(re *Regexp, text string) (a answer, err error) {
	_, second := utf8.DecodeRuneInString(text)
	var errs [4]error
	for i, from := range []int{0, second} {
		span, ok, err := re.Find(text, from)
		if a.Spans[i], errs[i] = [2]int{span.Start, span.End}, err; !ok {
			a.Spans[i] = [2]int{-1, -1}
		}
	}
	a.Match, errs[2] = re.Match(text)
	a.Full, errs[3] = re.FullMatch(text)
	return a, errors.Join(errs[:]...)
}

type generator struct{ *rand.Rand }

func (g generator) pick(words string) string {
	list := strings.Split(words, " ")
	return list[g.IntN(len(list))]
}

// expr makes an expression in which whatever repeats takes a character: engines
// agree on whether an empty repeat matches, but not on where it ends.
func (g generator) expr(depth int) string {
	var b strings.Builder
	for range 1 + g.IntN(3) {
		repeat := g.pick("       * + ? *? +? ?? {2} {,2} {1,} {1,2}?")
		switch kind := g.IntN(10); {
		case kind < 6 || depth == 0:
			b.WriteString(g.char() + repeat)
		case kind < 7:
			b.WriteString(g.pick(`^ $ $ \b \b \B \A \Z (?<=a) (?<!\w) (?<=\n) \1 a*+ ] [ { )`))
		case kind < 8:
			b.WriteString(g.pick("(?= (?! (?> (?i: (?s: (?m: (?-i: ( (") + g.expr(depth-1) + "|" + g.expr(depth-1) + ")")
		default:
			b.WriteString(g.pick("( (?:") + g.char() + g.expr(depth-1) + g.pick("  |b |é$") + ")" + repeat)
		}
	}
	return b.String()
}

func (g generator) char() string {
	return g.pick(`a a a b b A k é É \x20 \n . . \w \W \d \D \s \S [ab] [^a] [a-k] [^\W\d] [\s\d] [^\S\n] [\Wa] \u00e9 - _ \. 😀`)
}

func (g generator) text() string {
	var b strings.Builder
	for range 1 + g.IntN(6) {
		b.WriteString(strings.ReplaceAll(g.pick("a a a a b b A k \u212a é É ~ ~ \n \n 1 ٣ _ - . \u00a0 \u0301 😀"), "~", " "))
	}
	return b.String()
}

func TestAgainstPython(t *testing.T) {
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("python3 isn't on PATH")
	}
	var questions []question
	for _, c := range found[:len(found)-1] { // Python takes for ever on the last
		questions = append(questions, question{c.expr, []string{c.text}})
	}
	for expr := range invalid {
		if len(expr) < 100 {
			questions = append(questions, question{expr, nil})
		}
	}
	g := generator{rand.New(rand.NewPCG(1, 2))}
	for range 600 {
		q := question{Expr: g.pick("     (?i) (?m) (?s) (?a) (?x) (?ai)") + g.expr(2)}
		for range 12 {
			q.Texts = append(q.Texts, g.text())
		}
		questions = append(questions, q)
	}
	for i, wants := range askPython(t, questions) {
		re := New(questions[i].Expr)
		if (re.Err() == nil) != (wants != nil) {
			t.Errorf("%s: valid in Python: %v; here: %v", re, wants != nil, re.Err())
			continue
		}
		for j, want := range wants {
			if got, err := ask(re, questions[i].Texts[j]); got != want || err != nil {
				t.Errorf("%s in %q: got %v, %v; Python gives %v", re, questions[i].Texts[j], got, err, want)
			}
		}
	}
}

func askPython(t *testing.T, questions []question) (answers [][]answer) {
	t.Helper()
	input, err := json.Marshal(questions)
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "python3", "-I", "-W", "ignore", "-c", oracle)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), t.Output()
	output, err := cmd.Output()
	if cmd.ProcessState.ExitCode() == 3 {
		t.Skip("python3 is older than 3.11")
	}
	if err == nil {
		err = json.Unmarshal(output, &answers)
	}
	if err != nil || len(answers) != len(questions) {
		t.Fatalf("%d answers to %d questions: %v", len(answers), len(questions), err)
	}
	return answers
}
