package check

import (
	"path"
	"slices"
	"strings"

	"github.com/heed/heed/data"
	"github.com/heed/heed/internal/pattern"
	"github.com/heed/heed/internal/shell"
)

type pathRequiredWith struct {
	*ledger
	when, require *pattern.Globs

	trigger, partner sighting
	partnerScope     ledger // the partner may lie outside the rule's scope
}

// A sighting is the first of the surest signs of a change.
type sighting struct {
	answer
	data.Evidence
}

func (s *sighting) raise(a answer, e data.Evidence) {
	if a > s.answer {
		*s = sighting{a, detach(e)}
	}
}

func newPathRequiredWith(p *data.CheckerParams, c *compiler) beginner {
	when, require := c.globs("when", p.When), c.globs("require", p.Require)
	return func(l *ledger) judge {
		return &pathRequiredWith{ledger: l, when: when, require: require, partnerScope: ledger{scene: l.scene}}
	}
}

func (j *pathRequiredWith) see(st *step) {
	for c := range st.effects() {
		if j.trigger.answer != yes {
			j.trigger.raise(j.reaches(j.when, st, c), st.changeEvidence(c, "calls for a matching change"))
		}
		if j.partner.answer != yes {
			j.partner.raise(j.partnerScope.reaches(j.require, st, c), st.changeEvidence(c, "the matching change"))
		}
	}
	for _, d := range st.doubts {
		if names(d.Text, j.selects(j.when)) {
			j.trigger.raise(maybe, st.doubtEvidence(d))
		}
		if names(d.Text, j.require.Match) {
			j.partner.raise(maybe, st.doubtEvidence(d))
		}
	}
	for i := range st.commands {
		if j.trigger.answer != no && j.partner.answer == no && generates(&st.commands[i]) {
			j.partner.raise(maybe, st.commandEvidence(i, "may have written the matching change"))
		}
	}
}

// generates reports whether a command is of a kind that writes lock files or generated code.
func generates(c *shell.Command) bool {
	words := c.Normal()
	return slices.ContainsFunc(words[:min(len(words), 3)], func(word string) bool {
		word = path.Base(word)
		return slices.Contains(lockVerbs, word) && slices.Contains(lockKeepers, words[0]) ||
			!slices.Contains(readers, words[0]) && slices.ContainsFunc(generatorNames, func(name string) bool { return strings.HasPrefix(word, name) })
	})
}

var (
	lockKeepers    = []string{"npm", "pnpm", "yarn", "bun", "uv", "poetry", "pdm", "pipenv", "cargo", "go", "bundle", "composer"}
	lockVerbs      = []string{"install", "i", "add", "remove", "update", "lock", "sync", "tidy", "get"}
	generatorNames = []string{"gen", "regen", "codegen", "protoc", "makemigrations", "changeset"}
	readers        = []string{"cat", "ls", "grep", "rg", "find", "head", "tail", "sed", "wc", "echo", "git"}
)

func (j *pathRequiredWith) finish() {
	for _, f := range j.diff().files {
		if _, ok := f.find(j.selects(j.when)); ok {
			j.trigger.raise(yes, f.evidence(f.header, "calls for a matching change"))
		}
		if _, ok := f.find(j.require.Match); ok {
			j.partner.raise(yes, f.evidence(f.header, "the matching change"))
		}
	}
	if j.trigger.answer == yes && j.partner.answer == yes {
		j.doubted = nil // no missing event could undo the pair
		j.obey(j.partner.Evidence)
		j.obey(j.trigger.Evidence)
		return
	}
	j.wholeDiff()
	switch {
	case j.trigger.answer == no:
	case j.trigger.answer == maybe:
		j.doubt(j.trigger.Evidence)
	case j.partner.answer == maybe:
		j.doubt(j.partner.Evidence)
	default:
		j.lack(because(j.trigger.Evidence, "changed with no matching change"))
	}
}
