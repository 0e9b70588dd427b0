package data

import (
	"fmt"
	"strings"
)

// Standing is how a study stands to its registration.
type Standing struct {
	// Registration is nil for a study that heed didn't register.
	Registration *Registration
	Deviations   []Deviation
	// Drift is what has changed since the last deviation, and is undeclared.
	Drift []Change
	// Absent names the repositories that this copy of the study lacks. Their
	// files could not be compared, which is no drift.
	Absent []string
	// RescoreOwed counts the verdicts of the latest set that declared changes
	// flip, and that no saved set has flipped yet.
	RescoreOwed int
}

// InForce returns the design that the study is held to, or nil if it isn't registered.
func (s Standing) InForce() *Design {
	switch {
	case s.Registration == nil:
		return nil
	case len(s.Deviations) > 0:
		return s.Deviations[len(s.Deviations)-1].Design
	}
	return &s.Registration.Design
}

// A Design is all that decides a study's result.
type Design struct {
	Plan  *Plan  `yaml:"plan"`
	Rules *Rules `yaml:"rules,omitempty"`
	// Trees holds the digest of each repository.
	Trees ByName `yaml:"trees,omitempty"`
}

// A Registration is a design, frozen.
type Registration struct {
	Digest      string
	HeedVersion string
	Time        string // by the author's clock, which proves nothing
	Replaces    string // the digest of an earlier one, under which nothing was observed
	RunsBefore  int    // that the study already had
	Design      Design
}

// A Change is one setting whose meaning differs between two designs, or the
// verdicts that today's checkers would change. An empty side was absent.
type Change struct {
	Path string `yaml:"path" json:"path"`
	From string `yaml:"from,omitempty" json:"from"`
	To   string `yaml:"to,omitempty" json:"to"`
}

// String returns the change in one line, with long values cut short.
func (c Change) String() string {
	short := func(value string) string {
		const most = 100
		if runes := []rune(value); len(runes) > most {
			value = string(runes[:most]) + "…"
		}
		return strings.ReplaceAll(value, "\n", `\n`)
	}
	switch {
	case c.From == c.To:
		return c.Path + " changed"
	case c.From == "":
		return fmt.Sprintf("%s added: %s", c.Path, short(c.To))
	case c.To == "":
		return fmt.Sprintf("%s removed; it was %s", c.Path, short(c.From))
	}
	return fmt.Sprintf("%s changed from %s to %s", c.Path, short(c.From), short(c.To))
}
