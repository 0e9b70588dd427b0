package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// An output is a file opened by a redirection.
type output struct {
	path   string
	op     Op
	stdout bool
}

func (a *analyser) redirections(redirs []*syntax.Redirect, f *frame) (outputs []output) {
	for _, r := range redirs {
		if r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc {
			f.stdin = a.hereDocument(r, *f)
			continue
		}
		target := a.word(r.Word, *f)
		op := Create
		switch r.Op {
		case syntax.WordHdoc:
			f.stdin = target + "\n"
			continue
		case syntax.RdrIn:
			f.stdin = a.read(target, *f)
			continue
		case syntax.DplIn:
			continue
		case syntax.DplOut:
			if strings.Trim(target, "0123456789-") == "" || hasHole(target) {
				continue
			}
		case syntax.AppOut, syntax.AppAll:
			op = Append
		case syntax.RdrInOut:
			op = Modify
		}
		if target != "" {
			outputs = append(outputs, output{a.resolve(a.dir, target), op, op != Modify && (r.N == nil || r.N.Value == "1")})
		}
	}
	return outputs
}

// spell gives redirections as they were written, without quotes or the text that they feed in.
func (a *analyser) spell(redirs []*syntax.Redirect, f frame) []word {
	words := make([]word, len(redirs))
	for i, r := range redirs {
		text := r.Op.String()
		if r.N != nil {
			text = r.N.Value + text
		}
		if r.Word.Pos().Offset() > r.Pos().Offset()+uint(len(text)) {
			text += " "
		}
		target := "…"
		if r.Op != syntax.WordHdoc {
			target = strings.Trim(a.show(f.text(r.Word)), `"'`)
		}
		words[i] = word{text + target, code}
	}
	return words
}

// Redirected returns each of the command's Spellings with its redirections at the end,
// or nil if it has none.
func (c *Command) Redirected() (forms []Form) {
	if len(c.redirects) == 0 {
		return nil
	}
	for _, f := range c.Spellings() {
		words := slices.Concat(f.words, c.redirects)
		forms = append(forms, Form{join(words), words})
	}
	return forms
}

// printers show a file alike whether it is their operand or their input.
const printers set = "cat head tail less more"

// input returns the file after the command's "<", or "".
func (c *Command) input() string {
	for _, w := range slices.Backward(c.redirects) {
		if file, ok := strings.CutPrefix(w.text, "<"); ok && strings.IndexAny(file, "<>&") != 0 {
			return strings.TrimSpace(file)
		}
	}
	return ""
}
