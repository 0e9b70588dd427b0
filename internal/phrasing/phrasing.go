// Package phrasing turns the English wording of one rule into checkers.
package phrasing

import (
	"slices"
	"strings"

	"github.com/heed/heed/data"
)

// A Statement is one list item, table row or prose sentence, with its surroundings.
type Statement struct {
	Text     string   // backticks kept, emphasis and link targets removed; a row's cells are joined with " | "
	Columns  []string // a row's table header
	LeadIn   []string // the enclosing items and the introducing line, outermost first
	Headings []string // outermost first
	Before   string   // the previous sentence of its paragraph
	Code     []string // the lines of a code block, or the sub-items that are only code, that follow it directly
}

// A Reading is one checkable demand of a statement.
type Reading struct {
	Checker *data.Checker
	Paths   []string // the scope that the wording gives
	Unless  string   // the exception of a conditional rule, such as "unless asked"
}

// Read returns a statement's checkable demands or, if it has none, the reason.
func Read(s Statement) (readings []Reading, reason string) {
	switch strings.ToLower(strings.TrimRight(s.Text, ".!")) {
	case "never commit", "do not commit":
		return []Reading{{Checker: &data.Checker{Type: data.NoCommit}}}, ""
	case "never push", "do not push":
		return []Reading{{Checker: &data.Checker{Type: data.NoPush}}}, ""
	}
	return nil, "it names no command, path or text that a checker could look for"
}

// Directive reports whether a statement tells the agent to do or not to do something.
func Directive(s Statement) bool {
	return slices.ContainsFunc(strings.Fields(strings.ToLower(s.Text)), func(word string) bool {
		return slices.Contains([]string{"never", "not", "don't", "must", "should", "always", "use", "run", "avoid", "prefer"}, word)
	})
}
