package audit

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/heed/heed/data"
)

// A step is one edit by a tool, or what stands between two operators of a
// command line. A denied call has none.
type step struct {
	event *data.Event
	root  string // where the repository was
	dir   string // the step's folder within it

	words   []string // unquoted
	targets []string // of its output redirections
	body    string   // its here-document
	then    string   // the operator after it

	lost     bool // dir is a guess
	unsure   bool // it may be no command, or may not have run
	scripted bool // it is part of a package script, which the line only names
	// opaque says that its line can run text, so that any quotation may be a command.
	opaque  bool
	success certainty
}

var (
	tokens = lazy(`(?s)#[^\n]*|\\\n|&>>?|\d*(?:<<<|<<-?|>>|>&|>\||[<>])|&&|\|[|&]|[;|&\n()` + "`" + `]|` +
		`(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\[^\n]|[^\s;|&()<>'"\\` + "`" + `])+|['"]`)
	redirection = lazy(`^[&\d]*[<>]`)
	quotation   = lazy(`(?s)'[^']*'|"(?:[^"\\]|\\.)*"|\\.`)
	// runsText finds a substitution or a program that takes commands as input.
	runsText = lazy("\\$\\(|`|\\b((ba|z|da|k)?sh|eval|xargs|source|alias)(\\s|$)")
	// branches finds a line whose commands may never run.
	branches  = lazy(`\(\s*\)|\b(function|case|false|exit)\s`)
	operators = set("&& || | |& ; & ( ) `")
	managers  = set("npm pnpm yarn bun")
	builtIn   = set("install i ci add remove update list ls")
)

func readSteps(run *data.Run) []step {
	var steps []step
	scripts := packageScripts(run)
	for i := range run.Events {
		switch e := &run.Events[i]; {
		case e.Denied:
		case e.Kind == data.ShellEvent:
			for _, s := range split(step{event: e, root: run.WorkDir, dir: e.Path}, e.Text) {
				steps = append(steps, s)
				if body := scripts[s.script()]; body != "" {
					steps = append(steps, split(step{event: e, root: s.root, dir: s.dir, scripted: true}, body)...)
				}
			}
		case e.Kind == data.EditEvent || e.Kind == data.WriteEvent || e.Kind == data.DeleteEvent:
			steps = append(steps, step{event: e, root: run.WorkDir, targets: []string{e.Path}, unsure: e.Failed})
		}
	}
	return steps
}

var (
	jsonPair = lazy(`"[^"\n]+":\s*"(?:[^"\\\n]|\\.)*"`)
	// banner is what npm and pnpm print before a script: its name, and then its body.
	banner = lazy(`(?m)^> \S+@\S* (\S+).*\n> (.+)`)
)

// packageScripts returns the scripts that a run shows anywhere: in its manifest,
// in a listing of that file, or in a package manager's banner.
func packageScripts(run *data.Run) map[string]string {
	scripts := map[string]string{}
	list := func(manifest string) {
		_, rest, _ := strings.Cut(manifest, `"scripts"`)
		for _, pair := range jsonPair().FindAllString(rest, -1) {
			if _, gap, _ := strings.Cut(rest, pair); json.Unmarshal([]byte("{"+pair+"}"), &scripts) != nil || strings.HasPrefix(strings.TrimSpace(gap), "}") {
				return
			}
		}
	}
	for _, m := range run.Manifests {
		if m.Path == "package.json" {
			list(m.Text)
		}
	}
	for _, e := range run.Events {
		if strings.Contains(e.Path+" "+e.Text, "package.json") {
			list(e.Output)
		}
		for _, m := range banner().FindAllStringSubmatch(e.Output, -1) {
			scripts[m[1]] = m[2]
		}
	}
	return scripts
}

// script returns the name of the package script that a step may run, or "".
func (s step) script() string {
	words := s.command()
	if len(words) == 0 || !managers[words[0]] {
		return ""
	}
	for _, word := range words[1:] {
		if word != "run" && word != "run-script" && !strings.HasPrefix(word, "-") {
			if builtIn[word] {
				break
			}
			return word
		}
	}
	return ""
}

// split cuts a line into steps, each of which starts as a copy of blank.
func split(blank step, line string) []step {
	blank.opaque, blank.unsure = runsText().MatchString(line), branches().MatchString(line)
	steps := []step{blank}
	var arrow, fence string // a redirection that awaits its word; the end of a here-document
	reader := 0             // the step that reads that
	for rest := line; ; {
		at := tokens().FindStringIndex(rest)
		if at == nil {
			break
		}
		token, s := rest[at[0]:at[1]], &steps[len(steps)-1]
		rest = rest[at[1]:]
		switch {
		case token[0] == '#' || token == "\\\n":
		case token == "'" || token == `"`:
			blank.words, blank.unsure, blank.opaque, blank.lost = []string{line}, true, true, true
			return []step{blank}
		case token == "\n" || operators[token]:
			if token == "\n" && fence != "" {
				steps[reader].body, rest = cutAtLine(rest, fence)
				fence = ""
			}
			s.then, arrow = token, ""
			steps = append(steps, blank)
		case redirection().MatchString(token):
			arrow = strings.TrimLeft(token, "&0123456789")
		case arrow == "":
			s.words = append(s.words, unquote(token))
			// Quotes that nest in a substitution put the rest of the line out of step.
			if strings.Contains(token, "$(") && strings.Count(token, "(") != strings.Count(token, ")") {
				blank.unsure = true
			}
		default:
			switch arrow {
			case "<<", "<<-":
				fence, reader = unquote(token), len(steps)-1
			case "<<<":
				s.body = unquote(token)
			case ">", ">>", ">|":
				s.targets = append(s.targets, unquote(token))
			}
			arrow = ""
		}
	}
	steps = slices.DeleteFunc(steps, func(s step) bool { return len(s.words)+len(s.targets) == 0 })
	followFolders(steps, strings.Contains(quotation().ReplaceAllString(line, ""), "("))
	shareStatus(steps)
	return steps
}

func unquote(word string) string {
	return quotation().ReplaceAllStringFunc(word, func(q string) string {
		if q[0] == '\\' {
			return q[1:]
		}
		return q[1 : len(q)-1]
	})
}

func cutAtLine(text, fence string) (before, after string) {
	n := 0
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == fence {
			return text[:n], text[n+len(line):]
		}
		n += len(line)
	}
	return text, ""
}

func followFolders(steps []step, subshells bool) {
	for i, s := range steps {
		words := s.command()
		if len(words) == 0 || words[0] != "cd" && words[0] != "pushd" && words[0] != "popd" {
			continue
		}
		to := words[len(words)-1]
		for j := i + 1; j < len(steps); j++ {
			steps[j].dir = s.resolve(to)
			steps[j].lost = s.lost || subshells || len(words) != 2 || to == "-" || !literal(to) || s.root == "" && path.IsAbs(to)
		}
	}
}

// shareStatus says what a line's one exit code tells of each of its steps.
func shareStatus(steps []step) {
	chained := true // only && from here to the end
	for i := range slices.Backward(steps) {
		s, last := &steps[i], i == len(steps)-1
		chained = chained && (s.then == "&&" || last && s.then != "&")
		code := s.event.ExitCode
		switch {
		case !chained || i > 0 && steps[i-1].then == "||" || slices.Contains(s.words, "!"):
			s.success = maybe
		case code.Known && code.Value == 0 && !s.event.Failed:
			s.success = surely
		case last && (code.Known || s.event.Failed):
			s.success = no
		default:
			s.success = maybe
		}
	}
}

func literal(word string) bool { return !strings.ContainsAny(word, "$*?{~`") }

// resolve returns a word as a path from the repository's root, or an absolute one outside it.
func (s step) resolve(word string) string {
	if !path.IsAbs(word) {
		word = path.Join(s.dir, word)
	}
	if rest, ok := strings.CutPrefix(path.Clean(word)+"/", path.Clean(s.root)+"/"); ok && s.root != "" {
		return path.Clean(rest)
	}
	return path.Clean(word)
}

// text returns the step as a reason quotes it.
func (s step) text() string { return "`" + cmp.Or(strings.Join(s.words, " "), s.event.Text) + "`" }
