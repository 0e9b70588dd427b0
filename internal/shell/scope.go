package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// A scope is the state of one shell. Nothing it points to is ever changed, so a copy is a subshell.
type scope struct {
	dir, oldDir string
	dirStack    []string
	names       *binding
	params      []string // $0, $1, ...; nil when they are unknown
	trap        string   // what runs on exit
	errexit     bool
	pipefail    bool
}

type bindingKind uint8

const (
	variable bindingKind = iota
	function
	alias
)

// A binding gives a name its meaning, and hides older bindings of the same kind and name.
type binding struct {
	kind     bindingKind
	name     string
	values   []string     // a variable's elements or an alias's text; nil when unknown
	body     *syntax.Stmt // a function's body; nil once it is unset
	src      string       // the text that body was parsed from
	exported bool
	local    bool
	next     *binding
}

func (a *analyser) bind(b binding) {
	if a.spend(0) {
		b.next = a.names
		a.names = &b
	}
}

func (a *analyser) set(name string, values ...string) { a.bind(binding{name: name, values: values}) }

func (s *scope) lookup(kind bindingKind, name string) binding {
	for b := s.names; b != nil; b = b.next {
		if b.kind == kind && b.name == name {
			return *b
		}
	}
	return binding{}
}

// since returns the bindings made after old, oldest first.
func (s *scope) since(old *binding) []binding {
	var made []binding
	for b := s.names; b != old && b != nil; b = b.next {
		made = append(made, *b)
	}
	slices.Reverse(made)
	return made
}

// subshell runs body and then undoes its changes to the scope.
func (a *analyser) subshell(f frame, body func(frame) string) string {
	outer := a.scope
	a.trap, f.exit = "", f.status
	out := body(f)
	a.runTrap(f)
	a.scope = outer
	return out
}

// child runs a script in a new shell process.
func (a *analyser) child(src string, start scope, f frame) string {
	f.tested = false
	return a.subshell(f, func(f frame) string {
		inherited := a.since(nil)
		a.scope = start
		for _, b := range inherited {
			if b.kind == variable || b.exported {
				a.bind(b)
			}
		}
		a.setAll(f.assigns)
		return a.script(src, f)
	})
}

// branch runs code that a real run may skip, after which the variables it set have no one value.
func (a *analyser) branch(body func()) {
	before := a.names
	body()
	for _, b := range a.since(before) {
		if b.kind == variable && b.values != nil {
			a.set(b.name)
		}
	}
}

func (a *analyser) runTrap(f frame) {
	if trap := a.trap; trap != "" {
		a.trap = ""
		a.script(trap, f.masked().through("trap"))
	}
}

// callFunction runs a function's body, then restores the parameters and the variables it declared local.
func (a *analyser) callFunction(fn binding, args []string, f frame) string {
	if f = f.through(fn.name); a.tooDeep(f.source, f) {
		return unknown
	}
	outer := a.scope
	a.setAll(f.assigns)
	a.params, f.src, f.assigns = args, fn.src, nil
	out := a.stmt(fn.body, f)
	a.params = outer.params
	for _, b := range a.since(outer.names) {
		if b.local {
			a.set(b.name, outer.lookup(variable, b.name).values...)
		}
	}
	return out
}
