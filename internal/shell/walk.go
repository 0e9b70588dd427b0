package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func (a *analyser) list(stmts []*syntax.Stmt, f frame) (out string) {
	for i, s := range stmts {
		g := f
		if i < len(stmts)-1 {
			g = a.followed(s, f)
			if word, ok := exitWord(stmts[i+1], f); ok && (word == "" || word == "$?") {
				g.status = f.exit
			}
		}
		out = a.concat(out, a.stmt(s, g))
	}
	return out
}

// followed returns the frame for a statement that is not the last of its list.
func (a *analyser) followed(s *syntax.Stmt, f frame) frame {
	if b, ok := s.Cmd.(*syntax.BinaryCmd); ok && b.Op == syntax.AndStmt {
		return f.masked() // set -e ignores a failure on the left of &&
	}
	if a.errexit && !f.tested {
		return f.implied()
	}
	return f.masked()
}

// exitWord returns the argument of the "exit" that s is, or that ends the block s.
func exitWord(s *syntax.Stmt, f frame) (word string, ok bool) {
	switch cmd := s.Cmd.(type) {
	case *syntax.Block:
		if n := len(cmd.Stmts); n > 0 {
			word, ok = exitWord(cmd.Stmts[n-1], f)
			return word, ok && word != "" && word != "$?"
		}
	case *syntax.CallExpr:
		if len(cmd.Args) > 0 && cmd.Args[0].Lit() == "exit" {
			if len(cmd.Args) > 1 {
				word = f.text(cmd.Args[1])
			}
			return word, true
		}
	}
	return "", false
}

func (a *analyser) concat(x, y string) string {
	switch {
	case x == "" || y == "":
		return x + y
	case x == unknown && y == unknown, !a.spend(len(x) + len(y)):
		return unknown
	}
	return x + y
}

func (a *analyser) stmt(s *syntax.Stmt, f frame) string {
	if !a.spend(0) {
		return unknown
	}
	if s.Negated {
		f.status, f.tested, f.aside = Masked, true, true
	}
	if s.Background || s.Coprocess || s.Disown {
		f.aside = true
		return a.subshell(f.masked(), func(f frame) string { return a.redirected(s, f) })
	}
	return a.redirected(s, f)
}

// redirected runs a statement's command with its redirections. Their writes go to the command
// itself if it is a program, and otherwise to a ":" put before it.
func (a *analyser) redirected(s *syntax.Stmt, f frame) (out string) {
	var args []string
	call, simple := s.Cmd.(*syntax.CallExpr)
	if simple {
		args = a.fields(call.Args, f)
		f.assigns = a.assignments(call, f)
	}
	if simple || len(s.Redirs) > 0 {
		f.source = strings.TrimRight(f.text(s), " ;&")
	}
	outputs := a.redirections(s.Redirs, &f)
	if len(s.Redirs) > 0 {
		f.redirects = a.spell(s.Redirs, f)
	}
	owner := len(a.line.Commands)
	if len(outputs) > 0 && (len(args) == 0 || a.lookup(function, args[0]).body != nil) {
		a.emit([]string{":"}, f.masked())
	}
	if !simple {
		out = a.compound(s.Cmd, f)
	} else if len(args) > 0 {
		out = a.call(args, f)
	}
	if owner == len(a.line.Commands) {
		return out
	}
	for _, o := range outputs {
		text := unknown
		if o.stdout {
			text, out = out, ""
		}
		a.write(owner, change{path: o.path, op: o.op, text: text})
	}
	return out
}

func (a *analyser) compound(cmd syntax.Command, f frame) string {
	switch cmd := cmd.(type) {
	case nil:
		return ""
	case *syntax.BinaryCmd:
		return a.binary(cmd, f)
	case *syntax.Block:
		return a.list(cmd.Stmts, f)
	case *syntax.Subshell:
		return a.subshell(f, func(f frame) string { return a.list(cmd.Stmts, f) })
	case *syntax.IfClause:
		for ; cmd != nil; cmd = cmd.Else {
			a.conditional(cmd.Cond, cmd.Then, f)
		}
	case *syntax.WhileClause:
		a.conditional(cmd.Cond, cmd.Do, f)
	case *syntax.CaseClause:
		a.word(cmd.Word, f)
		for _, item := range cmd.Items {
			a.fields(item.Patterns, f)
			a.conditional(nil, item.Stmts, f)
		}
	case *syntax.ForClause:
		return a.loop(cmd, f)
	case *syntax.FuncDecl:
		if cmd.Name != nil {
			a.bind(binding{kind: function, name: cmd.Name.Value, body: cmd.Body, src: f.src})
		}
		return ""
	case *syntax.DeclClause:
		a.declare(cmd, f)
		return ""
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			return a.stmt(cmd.Stmt, f)
		}
	case *syntax.CoprocClause:
		a.subshell(f.masked(), func(f frame) string { return a.stmt(cmd.Stmt, f) })
	default:
		a.substitutions(cmd, f)
	}
	return unknown
}

func (a *analyser) conditional(cond, body []*syntax.Stmt, f frame) {
	f.status, f.exit = Masked, Masked
	a.list(cond, f)
	a.branch(func() { a.list(body, f) })
}

func (a *analyser) binary(cmd *syntax.BinaryCmd, f frame) string {
	left := f.masked()
	switch cmd.Op {
	case syntax.AndStmt:
		left = f.implied()
		left.tested = true
		return a.concat(a.stmt(cmd.X, left), a.stmt(cmd.Y, f))
	case syntax.OrStmt:
		if word, ok := exitWord(cmd.Y, f); ok && word != "0" {
			left.status = min(f.exit, Implied)
		}
		left.tested = true
		before := a.dir
		a.stmt(cmd.X, left)
		after := a.dir
		a.dir, f.exit = before, Masked
		a.branch(func() { a.stmt(cmd.Y, f.masked()) })
		if after != before { // in "cd a || cd b", the first is taken to work
			a.dir = after
		}
		return unknown
	}
	if a.pipefail {
		left = f.implied()
	}
	f.stdin = a.subshell(left, func(f frame) string { return a.stmt(cmd.X, f) })
	return a.subshell(f, func(f frame) string { return a.stmt(cmd.Y, f) })
}

func (a *analyser) loop(cmd *syntax.ForClause, f frame) (out string) {
	iter, ok := cmd.Loop.(*syntax.WordIter)
	if !ok {
		a.substitutions(cmd.Loop, f)
		a.conditional(nil, cmd.Do, f)
		return unknown
	}
	items := a.fields(iter.Items, f)
	if !iter.InPos.IsValid() {
		if items = []string{unknown}; a.params != nil {
			items = a.params[1:]
		}
	}
	for i, item := range items {
		if hasHole(item) && starred(item) == "*" {
			a.set(iter.Name.Value)
		} else {
			a.set(iter.Name.Value, item)
		}
		g := f
		if i < len(items)-1 && len(cmd.Do) > 0 {
			g = a.followed(cmd.Do[len(cmd.Do)-1], f)
		}
		out = a.concat(out, a.list(cmd.Do, g))
	}
	return out
}

// assignments carries out a bare assignment, or returns those that lead a command as NAME=value.
func (a *analyser) assignments(call *syntax.CallExpr, f frame) (leading []string) {
	for _, as := range call.Assigns {
		if values := a.assigned(as, f); len(call.Args) == 0 {
			a.set(as.Name.Value, values...)
		} else {
			leading = append(leading, as.Name.Value+"="+strings.Join(values, " "))
		}
	}
	return leading
}

// assigned returns the elements that an assignment leaves in its variable, or nil if they are unknown.
func (a *analyser) assigned(as *syntax.Assign, f frame) []string {
	values := []string{}
	if as.Array == nil {
		values = append(values, a.word(as.Value, f))
	} else {
		for _, e := range as.Array.Elems {
			if e.Value != nil {
				values = append(values, a.fields([]*syntax.Word{e.Value}, f)...)
			}
		}
	}
	if as.Index != nil || as.Name == nil {
		return nil
	}
	if !as.Append {
		return values
	}
	switch old := a.lookup(variable, as.Name.Value).values; {
	case len(old)+len(values) > maxWords || old == nil:
		return nil
	case as.Array == nil && len(old) > 0:
		return []string{a.concat(old[0], values[0])}
	default:
		return slices.Concat(old, values)
	}
}

func (a *analyser) setAll(assigns []string) {
	for _, as := range assigns {
		name, value, _ := strings.Cut(as, "=")
		a.set(name, value)
	}
}

// declare handles export, local, declare and their kin.
func (a *analyser) declare(cmd *syntax.DeclClause, f frame) {
	args := []string{cmd.Variant.Value}
	for _, as := range cmd.Args {
		switch {
		case as.Name == nil:
			args = append(args, a.word(as.Value, f))
		case as.Naked:
			args = append(args, as.Name.Value)
			if fn := a.lookup(function, as.Name.Value); fn.body != nil && args[0] == "export" {
				fn.exported = true
				a.bind(fn)
			} else if args[0] == "local" {
				a.bind(binding{name: as.Name.Value, local: true})
			}
		default:
			values := a.assigned(as, f)
			a.bind(binding{name: as.Name.Value, values: values, local: args[0] == "local"})
			args = append(args, as.Name.Value+"="+strings.Join(values, " "))
		}
	}
	f.source = f.text(cmd)
	a.emit(args, f)
}
