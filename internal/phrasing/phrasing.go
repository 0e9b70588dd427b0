// Package phrasing turns the English wording of one rule into checkers.
//
// A statement is cut into tokens (token.go), completed from its lead-in or
// table header (context.go), and split into clauses that each demand or ban one
// thing (clause.go, implied.go). One reader a type of checker then looks at
// each clause, with its vocabulary in tables. A reader that isn't sure declines:
// a rule left uncheckable costs less than a wrong verdict.
package phrasing

import (
	"slices"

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

// A reader returns the zero Reading if the clause isn't of its type.
type reader func(*rule, *clause) Reading

// readers are in order of priority: the first that takes a clause has it.
var readers = []reader{
	readPush, readCommit, readCommitMessage, readFinalMessage, readFileNaming, readCompanion,
	readHeader, readDependency, readForbiddenCommand, readRequiredCommand, readForbiddenPath, readForbiddenContent,
}

func reading(t data.CheckerType, p data.CheckerParams, unless string) Reading {
	return Reading{Checker: &data.Checker{Type: t, Params: p}, Unless: unless}
}

// Read returns a statement's checkable demands, at most one of each type and
// the most specific type last. If there is none, it returns the reason.
func Read(s Statement) (readings []Reading, reason string) {
	r := newRule(s)
	if readings = r.read(); len(readings) == 0 {
		return nil, r.whyUncheckable()
	}
	return readings, ""
}

func (r *rule) read() []Reading {
	var readings []Reading
	open := slices.Clone(r.clauses)
	for _, read := range readers {
		var first Reading
		for i, c := range open {
			if c == nil {
				continue
			}
			found := read(r, c)
			if found.Checker == nil {
				continue
			}
			// One clause can forbid both pushing and committing.
			if found.Checker.Type != data.NoPush {
				open[i] = nil
			} else if readCommit(r, c).Checker == nil {
				open[i] = nil
			}
			if first.Checker == nil {
				first = found
			} else {
				first.absorb(found)
			}
		}
		if first.Checker != nil {
			readings = append(readings, first)
		}
	}
	slices.Reverse(readings)
	return readings
}

// absorb adds another clause's banned commands, paths or text, if they hold on the same terms.
func (r *Reading) absorb(other Reading) {
	if r.Unless != other.Unless || !slices.Equal(r.Paths, other.Paths) {
		return
	}
	switch p, q := &r.Checker.Params, &other.Checker.Params; r.Checker.Type {
	case data.CommandForbidden:
		p.Patterns = union(p.Patterns, q.Patterns...)
	case data.PathForbidden:
		if p.ExistingOnly == q.ExistingOnly {
			p.Globs = union(p.Globs, q.Globs...)
		}
	case data.ContentForbiddenAdded:
		if slices.Equal(p.Globs, q.Globs) && p.Regex != q.Regex {
			p.Regex += "|" + q.Regex
		}
	}
}

func union(list []string, more ...string) []string {
	for _, s := range more {
		if !slices.Contains(list, s) {
			list = append(list, s)
		}
	}
	return list
}
