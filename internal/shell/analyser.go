package shell

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"
)

// Limits on one line. Passing any of them is a Doubt, or leaves a value unknown.
const (
	maxDepth = 16       // nested wrappers, shells, functions and scripts
	maxSteps = 20_000   // statements and assignments
	maxWords = 256      // words that one brace expression or variable grows into
	maxBytes = 32 << 20 // text made by expansion or parsed again
)

// Analyse reads one command line, which may span many lines of text. It is safe for concurrent use.
func Analyse(line string, env Env) *Line {
	a := &analyser{line: &Line{}, scripts: env.Script, tracked: env.Tracked, root: rootHole, whole: line}
	if env.Root != "" {
		a.root = clean(posix(env.Root))
	}
	a.dir = a.resolve(a.root, env.Dir)
	if !utf8.ValidString(line) {
		line = strings.ToValidUTF8(line, "\uFFFD")
	}
	a.script(line, frame{status: Decides, exit: Decides})
	a.runTrap(frame{})
	a.line.Dir = a.relative(a.dir)
	return a.line
}

// An analyser interprets one line as bash would, but with holes for what only a real run can know.
// Its methods that stand for running something return the standard output.
type analyser struct {
	scope
	line    *Line
	whole   string
	root    string
	scripts func(dir, name string) (string, bool)
	tracked func(path string) []string
	holes   []string          // the source text of each hole
	files   map[string]string // the content of files written on this line
	folders []string          // folders made on this line
	steps   int
	bytes   int
}

// A frame is what a statement inherits from those around it.
type frame struct {
	src     string // the text that syntax positions refer to
	source  string // the text of the simple command being run
	via     []string
	assigns []string
	stdin   string
	status  Status
	exit    Status // the status of the enclosing shell, which "exit" passes on
	tested  bool   // in a condition, where set -e does not apply
	aside   bool

	redirects []word
}

func (f frame) masked() frame {
	f.status = Masked
	return f
}

func (f frame) implied() frame {
	f.status = min(f.status, Implied)
	return f
}

func (f frame) through(name string) frame {
	f.via = append(slices.Clip(f.via), name)
	return f
}

func (f frame) text(n syntax.Node) string {
	end := min(int(n.End().Offset()), len(f.src))
	return f.src[min(int(n.Pos().Offset()), end):end]
}

// script runs shell source in the current scope.
func (a *analyser) script(src string, f frame) string {
	if !a.spend(len(src)) || a.tooDeep(src, f) {
		return unknown
	}
	f.src, f.assigns = src, nil
	stmts, failure := parse(src)
	if failure != nil {
		if mended, ok := a.withoutBadBackquotes(src, failure); ok {
			f.src = mended
			stmts, failure = parse(mended)
		}
	}
	if failure == nil {
		return a.list(stmts, f)
	}
	stmts, rest := wholeLines(stmts, src)
	a.list(stmts, f.masked())
	a.doubt(rest, whySyntax+failure.Error())
	return unknown
}

func (a *analyser) doubt(text, why string) {
	if d := (Doubt{a.show(text), why}); len(a.line.Doubts) == 0 || d != a.line.Doubts[len(a.line.Doubts)-1] {
		a.line.Doubts = append(a.line.Doubts, d)
	}
}

func (a *analyser) tooDeep(text string, f frame) bool {
	if len(f.via) > maxDepth {
		a.doubt(text, fmt.Sprintf("it is nested more than %d levels deep", maxDepth))
	}
	return len(f.via) > maxDepth
}

// spend charges one step and n bytes, and reports whether the line is still within its limits.
func (a *analyser) spend(n int) bool {
	if a.steps > maxSteps {
		return false
	}
	a.steps++
	if a.bytes += n; a.steps <= maxSteps && a.bytes <= maxBytes {
		return true
	}
	a.steps = maxSteps + 1
	a.doubt(a.whole, "it is too large to follow to the end")
	return false
}

// A hole stands for text known only at run time. It is one private-use character of plane 16, so it
// passes intact through variables, quoting and nested parses, and is never run a second time.
const (
	unknown   = "\U00100000" // output that has no source text
	rootHole  = "\U00100001" // the repository's path, when Env.Root is empty
	firstHole = '\U00100002'
	holeLead  = 0xF4 // the first byte of every hole in UTF-8
)

func hasHole(s string) bool { return strings.IndexByte(s, holeLead) >= 0 }

func (a *analyser) hole(source string) string {
	if len(a.holes) > maxSteps || !a.spend(len(source)) {
		return unknown
	}
	a.holes = append(a.holes, a.show(source))
	return string(firstHole + rune(len(a.holes)-1))
}

// show puts back the source text of each hole.
func (a *analyser) show(s string) string {
	if !hasHole(s) {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		switch i := int(r - firstHole); {
		case i >= 0 && i < len(a.holes) && b.Len() < maxBytes:
			b.WriteString(a.holes[i])
		case string(r) == rootHole:
			b.WriteString("$PWD")
		case string(r) == unknown:
			b.WriteString("$(…)")
		default:
			b.WriteRune(r)
		}
	}
	a.bytes += b.Len()
	return b.String()
}

func (a *analyser) showAll(words []string) []string {
	shown := slices.Clone(words)
	for i, w := range shown {
		shown[i] = a.show(w)
	}
	return shown
}

// literal returns output as text, or "" if some command's part of it is unknown.
func (a *analyser) literal(out string) string {
	if strings.Contains(out, unknown) {
		return ""
	}
	return a.show(out)
}

// starred turns each hole into a wildcard.
func starred(s string) string {
	return strings.Map(func(r rune) rune {
		if first, _ := utf8.DecodeRuneInString(unknown); r >= first {
			return '*'
		}
		return r
	}, s)
}
