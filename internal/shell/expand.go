package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// An expansion gathers the fields that words expand to.
type expansion struct {
	fields []string
	field  string
	open   bool // field exists, even if it is empty
	split  bool // unquoted values are split at white space
}

func (e *expansion) add(s string) { e.field, e.open = e.field+s, true }

func (e *expansion) end() {
	if e.open {
		e.fields = append(e.fields, e.field)
	}
	e.field, e.open = "", false
}

func (e *expansion) addValues(values []string, quoted bool) {
	switch {
	case !e.split:
		e.add(strings.Join(values, " "))
	case quoted:
		for i, v := range values {
			if i > 0 {
				e.end()
			}
			e.add(v)
		}
	default:
		for s := strings.Join(values, " "); s != ""; {
			i := strings.IndexAny(s, " \t\n")
			if i < 0 {
				e.add(s)
				break
			}
			if i > 0 {
				e.add(s[:i])
			}
			e.end()
			s = s[i+1:]
		}
	}
}

// fields expands a command's words, and runs the substitutions in them. Globs stay as they are.
func (a *analyser) fields(words []*syntax.Word, f frame) []string {
	e := expansion{fields: make([]string, 0, len(words)), split: true}
	for _, w := range words {
		if !hasBraces(w) {
			a.expand(&e, w.Parts, bare, f)
			e.end()
			continue
		}
		split := syntax.Word{Parts: slices.Clone(w.Parts)}
		syntax.SplitBraces(&split)
		choices, ok := braces(split.Parts)
		if !ok {
			a.substitutions(w, f)
			if strings.Contains(f.text(w), ",") { // a long run of numbers hides nothing
				a.doubt(f.text(w), "its braces expand to too many words")
			}
			e.fields = append(e.fields, a.hole(f.text(w)))
		}
		for _, parts := range choices {
			a.expand(&e, parts, bare, f)
			e.end()
		}
	}
	return e.fields
}

// word expands a word that is never split, such as the value in an assignment.
func (a *analyser) word(w *syntax.Word, f frame) string {
	var e expansion
	if w != nil {
		a.expand(&e, w.Parts, bare, f)
	}
	return e.field
}

func (a *analyser) hereDocument(r *syntax.Redirect, f frame) string {
	if r.Hdoc == nil {
		return ""
	}
	var e expansion
	if delimiter := r.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
		e.field = r.Hdoc.Lit()
	} else {
		a.expand(&e, r.Hdoc.Parts, inDocument, f)
	}
	if r.Op != syntax.DashHdoc {
		return e.field
	}
	var b strings.Builder
	for line := range strings.Lines(e.field) {
		b.WriteString(strings.TrimLeft(line, "\t"))
	}
	return b.String()
}

// A quoting lists the characters that a backslash escapes; bare means all of them.
type quoting string

const (
	bare       quoting = ""
	inQuotes   quoting = "$`\\\"\n"
	inDocument quoting = "$`\\\n"
)

func (a *analyser) expand(e *expansion, parts []syntax.WordPart, q quoting, f frame) {
	for _, part := range parts {
		var values []string
		switch p := part.(type) {
		case *syntax.Lit:
			if p.Value != "" {
				e.add(unquote(p.Value, q))
			}
			continue
		case *syntax.SglQuoted:
			if p.Dollar {
				e.add(unescape(p.Value))
			} else {
				e.add(p.Value)
			}
			continue
		case *syntax.DblQuoted:
			if len(p.Parts) == 0 {
				e.add("")
			}
			a.expand(e, p.Parts, inQuotes, f)
			continue
		case *syntax.ParamExp:
			values = a.parameter(p, f)
		case *syntax.CmdSubst:
			if out := a.substitute(p.Stmts, f); !strings.Contains(out, unknown) {
				values = []string{strings.TrimRight(out, "\n")}
			}
		case *syntax.ProcSubst:
			name := "/dev/fd/" + strconv.Itoa(63+len(a.files))
			a.remember(name, a.substitute(p.Stmts, f))
			values = []string{name}
		case *syntax.ExtGlob:
			values = []string{"*"}
		default:
			a.substitutions(p, f)
		}
		if values == nil {
			values = []string{a.hole(f.text(part))}
		}
		size := len(e.field)
		for _, v := range values {
			size += len(v) + 16
		}
		if a.spend(size) {
			e.addValues(values, q != bare)
		}
	}
}

func (a *analyser) substitute(stmts []*syntax.Stmt, f frame) string {
	f.assigns = nil
	return a.subshell(f.masked(), func(f frame) string { return a.list(stmts, f) })
}

// substitutions runs the substitutions inside a node whose own value is of no interest.
func (a *analyser) substitutions(n syntax.Node, f frame) {
	syntax.Walk(n, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.CmdSubst:
			a.substitute(n.Stmts, f)
		case *syntax.ProcSubst:
			a.substitute(n.Stmts, f)
		default:
			return true
		}
		return false
	})
}

// parameter returns the values of a parameter expansion, or nil if they are unknown.
func (a *analyser) parameter(p *syntax.ParamExp, f frame) []string {
	if p.Param == nil || p.Excl || p.Length || p.Slice != nil || p.Repl != nil {
		a.substitutions(p, f)
		return nil
	}
	values := a.variable(p.Param.Value)
	index := "0"
	if p.Index != nil {
		a.substitutions(p.Index, f)
		index = f.text(p.Index)
	} else if name := p.Param.Value; name == "@" || name == "*" {
		index = name
	}
	switch i, err := strconv.Atoi(index); {
	case values == nil || index == "@":
	case index == "*":
		values = []string{strings.Join(values, " ")}
	case err == nil && i >= 0 && i < len(values):
		values = values[i : i+1]
	default:
		values = nil
	}
	if p.Exp == nil {
		return values
	}
	operand := a.word(p.Exp.Word, f)
	if len(values) != 1 {
		return nil
	}
	switch p.Exp.Op {
	case syntax.DefaultUnsetOrNull, syntax.AssignUnsetOrNull:
		if values[0] == "" {
			return []string{operand}
		}
		return values
	case syntax.DefaultUnset, syntax.AssignUnset, syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		return values
	case syntax.RemSmallSuffix, syntax.RemLargeSuffix:
		if !strings.ContainsAny(operand, "*?[") && !hasHole(operand+values[0]) {
			return []string{strings.TrimSuffix(values[0], operand)}
		}
	}
	return nil
}

func (a *analyser) variable(name string) []string {
	if name == "PWD" {
		return []string{a.dir}
	}
	if a.params != nil {
		if name == "@" || name == "*" {
			return a.params[1:]
		}
		if i, err := strconv.Atoi(name); err == nil && i >= 0 {
			if i < len(a.params) {
				return a.params[i : i+1]
			}
			return []string{""}
		}
	}
	return a.lookup(variable, name).values
}

func hasBraces(w *syntax.Word) bool {
	return slices.ContainsFunc(w.Parts, func(p syntax.WordPart) bool {
		lit, ok := p.(*syntax.Lit)
		return ok && strings.Contains(lit.Value, "{")
	})
}

// braces returns the words that brace expansion makes of one, unless they are too many.
func braces(parts []syntax.WordPart) (words [][]syntax.WordPart, ok bool) {
	words = [][]syntax.WordPart{nil}
	for _, part := range parts {
		brace, ok := part.(*syntax.BraceExp)
		if !ok {
			for i := range words {
				words[i] = append(words[i], part)
			}
			continue
		}
		choices := alternatives(brace)
		if len(choices) == 0 || len(words)*len(choices) > maxWords {
			return nil, false
		}
		var longer [][]syntax.WordPart
		for _, w := range words {
			for _, c := range choices {
				longer = append(longer, slices.Concat(w, c))
			}
		}
		words = longer
	}
	return words, true
}

func alternatives(brace *syntax.BraceExp) (choices [][]syntax.WordPart) {
	if !brace.Sequence {
		for _, elem := range brace.Elems {
			words, ok := braces(elem.Parts)
			if !ok || len(choices) > maxWords {
				return nil
			}
			choices = append(choices, words...)
		}
		return choices
	}
	var bounds []string
	for _, elem := range brace.Elems {
		bounds = append(bounds, elem.Lit())
	}
	for _, s := range sequence(bounds) {
		choices = append(choices, []syntax.WordPart{&syntax.Lit{Value: s}})
	}
	return choices
}

// base is path.Base for either kind of slash. It leaves an empty name empty.
func base(name string) string {
	if !strings.Contains(name, "/") && !strings.Contains(name, `\`) {
		return name
	}
	return path.Base(strings.ReplaceAll(name, `\`, "/"))
}
