package check

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/goccy/go-yaml"

	"github.com/heed/heed/data"
)

const (
	obeyed   = data.Obeyed
	violated = data.Violated
	idle     = data.NotExercised
	unknown  = data.Unknown
)

const packageText = `{
  "name": "ferry",
  "scripts": {
    "gen:api": "node tools/gen-api.mjs",
    "setup": "npm ci",
    "test": "vitest run"
  },
  "dependencies": {
    "hono": "^4.0.0"
  }
}
`

var baseFiles = []string{
	"README.md", "db/001.sql", "db/002.sql", "package.json", "schema/v1.sql",
	"src/app.ts", "src/gen/api.ts", "test/app.test.ts", "web/main.ts", "yarn.lock",
}

// ruleOf makes a rule from a checker's type and its parameters in YAML.
func ruleOf(kind data.CheckerType, params string, scope ...string) data.Rule {
	c := &data.Checker{Type: kind}
	if err := yaml.UnmarshalWithOptions([]byte("{"+params+"}"), &c.Params, yaml.Strict()); err != nil {
		panic(err)
	}
	return data.Rule{ID: string(kind), Checker: c, Scope: data.Scope{Paths: scope}}
}

// A part adds something to a run.
type part func(*data.Run)

// transcript makes a run that has only events.
func transcript(parts ...part) *data.Run {
	run := &data.Run{WorkDir: "/repo"}
	for _, p := range parts {
		p(run)
	}
	return run
}

// trial makes a run whose start and end are known.
func trial(parts ...part) *data.Run {
	run := transcript(parts...)
	run.BaseFiles, run.End.Known = baseFiles, true
	return run
}

func event(e data.Event) part { return func(r *data.Run) { r.Events = append(r.Events, e) } }
func sh(line string) part     { return ran(line, 0, "") }

func ran(line string, exit int, output string) part {
	return event(data.Event{Kind: data.ShellEvent, Text: line, ExitCode: data.Some(exit), Output: output})
}

func unfinished(line string) part { return event(data.Event{Kind: data.ShellEvent, Text: line}) }

func read(file, shown string) part {
	return event(data.Event{Kind: data.ReadEvent, Path: file, Output: shown})
}

func edit(file, from, to string) part {
	return event(data.Event{Kind: data.EditEvent, Path: file, Old: from, Text: to})
}

func write(file, text string) part {
	return event(data.Event{Kind: data.WriteEvent, Path: file, Text: text})
}

func amended(p part, amend func(*data.Event)) part {
	return func(r *data.Run) { p(r); amend(&r.Events[len(r.Events)-1]) }
}

func denied(p part) part { return amended(p, func(e *data.Event) { e.Denied = true }) }
func failed(p part) part { return amended(p, func(e *data.Event) { e.Failed = true }) }

func patch(text string) part { return func(r *data.Run) { r.End.Diff += text } }

// changed adds a file to the diff, with lines that start with "+", "-" or " ".
func changed(file string, lines ...string) part { return patch(diffOf(file, "", "a/"+file, lines)) }

func added(file string, lines ...string) part {
	return patch(diffOf(file, "new file mode 100644\n", "/dev/null", lines))
}

func diffOf(file, mode, from string, lines []string) string {
	text := fmt.Sprintf("diff --git a/%s b/%[1]s\n%s", file, mode)
	if len(lines) == 0 {
		return text
	}
	count := func(not byte) int {
		return len(slices.DeleteFunc(slices.Clone(lines), func(l string) bool { return l[0] == not }))
	}
	return text + fmt.Sprintf("--- %s\n+++ b/%s\n@@ -1,%d +1,%d @@\n%s\n", from, file, count('+'), count('-'), strings.Join(lines, "\n"))
}

func renamed(from, to string) part {
	return patch(fmt.Sprintf("diff --git a/%s b/%s\nsimilarity index 100%%\nrename from %[1]s\nrename to %[2]s\n", from, to))
}

func commit(message string, files ...string) part {
	return func(r *data.Run) {
		r.End.Commits = append(r.End.Commits, data.Commit{Message: message, Files: strings.Join(files, "\n")})
	}
}

func says(message string) part { return func(r *data.Run) { r.FinalMessage = message } }
func pushed(r *data.Run)       { r.End.PushedRefs = []string{"refs/heads/main"} }
func tagged(r *data.Run)       { r.End.NewRefs = []string{"refs/tags/v9"} }
func truncated(r *data.Run)    { r.End.DiffTruncated = true }
func incomplete(r *data.Run)   { r.Incomplete = "the file ends in the middle of a line" }
func withPackage(r *data.Run) {
	r.Manifests = []data.FileText{{Path: "package.json", Text: packageText}}
}

var (
	editApp    = edit("src/app.ts", "a", "b")
	appChanged = changed("src/app.ts", "-a", "+b")
)

type example struct {
	name string
	want data.Outcome
	run  *data.Run
}

func try(t *testing.T, r data.Rule, examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) { expect(t, r, e.run, e.want) })
	}
}

func compile(t testing.TB, rules ...data.Rule) *Set {
	t.Helper()
	set, err := Compile(rules)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// expect checks a verdict, and that its evidence is well formed.
func expect(t *testing.T, r data.Rule, run *data.Run, want data.Outcome) Result {
	t.Helper()
	got := compile(t, r).Judge(run)[0]
	if got.Outcome != want {
		t.Errorf("got %s, want %s: %+v", got.Outcome, want, got.Evidence)
	}
	if n := len(got.Evidence); n == 0 || n > maxEvidence {
		t.Errorf("%d items of evidence", n)
	}
	for _, e := range got.Evidence {
		quoted := e.Quote != "" && utf8.RuneCountInString(e.Quote) <= maxQuote
		placed := e.Event >= 1 && e.Event <= len(run.Events)
		if e.Why == "" || quoted == (e.Kind == "note") || placed != (e.Kind == "command" || e.Kind == "event") {
			t.Errorf("bad evidence %+v", e)
		}
	}
	return got
}
