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

// NotDirective is the reason that [Read] gives exactly when [Directive] is false,
// so that a caller who needs both answers reads a statement once.
const NotDirective = "it doesn't tell the agent to do or not to do anything"

// Read returns a statement's checkable demands, at most one of each type and
// the most specific type last. If there is none, it returns the reason.
func Read(s Statement) (readings []Reading, reason string) {
	r := newRule(s)
	switch readings = r.read(); {
	case len(readings) > 0:
		return readings, ""
	case r.directs():
		return nil, r.whyUncheckable()
	}
	return nil, NotDirective
}

func (r *rule) read() []Reading {
	if !r.worthReading() {
		return nil
	}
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
			if found.Checker.Type != data.NoPush || readCommit(r, c).Checker == nil {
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

// cues are the words without which a statement that bans nothing has no reading.
var cues = []vocabulary{
	conditions, exceptions, modals, insisting, ensuring, managers.vocabulary, casings.vocabulary, naming, nameNouns, commitNouns, attribution, replies,
	headerNouns, opening, topOfFile, obliges, inSync, changelogs, changesets, onlyWords, leaving, stdlib, dependencies,
}

// worthReading spares the readers most of a file, which describes.
func (r *rule) worthReading() bool {
	for _, t := range r.tokens {
		if t.entry != nil && slices.ContainsFunc(cues, t.entry.in) {
			return true
		}
	}
	return slices.ContainsFunc(r.clauses, func(c *clause) bool { return c.banned || len(c.verbs) > 0 }) ||
		slices.ContainsFunc(r.around, func(s span) bool {
			return s.has(conditions) || s.has(insisting) || s.has(commitNouns) || s.has(namedFiles)
		})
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
