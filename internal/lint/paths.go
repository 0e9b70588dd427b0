package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/heed/heed/data"
)

var (
	editing = setOf("update edit modify change")
	// byHand words protect a file only from an editor, so a tool may still update it.
	byHand = setOf("manually manual hand hand-edit directly generated auto-generated")
)

// protectedPaths tries the changes that rules demand on the other rules' checkers.
func protectedPaths(rules []*rule, report func(a, b *rule, why string)) {
	bans := bansOf(rules, func(r *rule, c *data.Checker) bool {
		return c.Type == data.PathForbidden && !c.Params.ExistingOnly && len(c.Params.AllowVia) == 0 &&
			!slices.ContainsFunc(tokens(r.text), byHand.has)
	})
	if len(bans.rules) == 0 {
		return
	}
	protectors := func(name string) []*rule {
		return bans.brokenBy(data.Event{Kind: data.EditEvent, Path: name, Old: "a", Text: "b"})
	}
	for _, r := range rules {
		for _, names := range r.changes() {
			for _, ban := range protectors(names[0]) {
				if all(names[1:], func(name string) bool { return slices.Contains(protectors(name), ban) }) {
					report(ban, r, fmt.Sprintf("one demands a change to %s, which the other protects", names[0]))
				}
			}
		}
	}
}

// changes returns lists of paths. The rule demands a change to one of each list.
func (r *rule) changes() [][]string {
	var lists [][]string
	for _, p := range r.checkers(data.PathRequiredWith) {
		lists = append(lists, samples(p.Require))
	}
	for _, c := range r.standing() {
		if name, ok := c.object(editing); ok && !c.conditional() && !strings.Contains(name, " ") && !slices.Contains(c.words, "or") {
			lists = append(lists, samples([]string{name}))
		}
	}
	return slices.DeleteFunc(lists, func(names []string) bool { return len(names) == 0 })
}
