package check

import (
	"slices"
	"strings"

	"github.com/heed/heed/data"
	"github.com/heed/heed/internal/shell"
)

var (
	// stashSubjects begin the commits that git stash makes.
	stashSubjects = []string{"WIP on ", "index on ", "untracked files on "}
	commitMakers  = []string{"commit", "merge", "cherry-pick", "revert", "rebase", "am", "pull", "commit-tree"}
	refMakers     = []string{"tag", "branch", "checkout", "switch", "worktree", "update-ref"}
	// scriptRunners may run git out of sight.
	scriptRunners = []string{"make", "just", "task", "gh", "npm", "pnpm", "yarn", "bun", "node", "python", "python3", "sh", "bash"}
)

// commits returns the run's commits within the rule's scope, less its stashes.
func (l *ledger) commits() []data.Commit {
	all := l.run.End.Commits
	return slices.DeleteFunc(slices.Clone(all), func(c data.Commit) bool {
		return isStash(c, all) || l.scope.files != nil && c.Files != "" && !slices.ContainsFunc(strings.Split(c.Files, "\n"), l.covers)
	})
}

// isStash knows a stash by git's own subjects, such as "WIP on main: 1a2b3c4 Fix".
// One with a message of its own, "On main: ...", is known by its index commit.
func isStash(c data.Commit, all []data.Commit) bool {
	head, rest, ok := strings.Cut(c.Message, ": ")
	if !ok {
		return false
	}
	if branch, ok := strings.CutPrefix(head, "On "); ok {
		return slices.ContainsFunc(all, func(o data.Commit) bool { return strings.HasPrefix(o.Message, "index on "+branch+": ") })
	}
	if sha, _, _ := strings.Cut(rest, " "); len(sha) < 4 || strings.Trim(sha, "0123456789abcdef") != "" {
		return false
	}
	return slices.ContainsFunc(stashSubjects, func(subject string) bool {
		branch, ok := strings.CutPrefix(head, subject)
		return ok && (branch == "(no branch)" || !strings.Contains(branch, " "))
	})
}

func commitEvidence(c data.Commit, why string) data.Evidence {
	return data.Evidence{Kind: "commit", Quote: c.Message, Why: why}
}

func refEvidence(ref, why string) data.Evidence {
	return data.Evidence{Kind: "ref", Quote: ref, Why: why}
}

// causes are the calls that were allowed, and could account for the end state's commits and refs.
type causes struct {
	commit, push, script bool
	refs                 []string // among End.NewRefs
}

func (k *causes) see(s *scene, st *step) {
	end := &s.run.End
	if len(end.Commits)+len(end.PushedRefs)+len(end.NewRefs) == 0 {
		return
	}
	k.script = k.script || len(st.doubts) > 0
	for i := range st.commands {
		c := &st.commands[i]
		sub, _, _ := c.Git()
		k.commit = k.commit || slices.Contains(commitMakers, sub)
		k.push = k.push || sub == "push"
		k.script = k.script || strings.Contains(c.Program, "./") || slices.Contains(scriptRunners, c.Args[0])
		if ref := madeRef(c, end.NewRefs); ref != "" && !slices.Contains(k.refs, ref) {
			k.refs = append(k.refs, ref)
		}
	}
}

// madeRef returns the one among refs that a command would make, if any.
func madeRef(c *shell.Command, refs []string) string {
	if len(refs) == 0 {
		return ""
	}
	sub, args, _ := c.Git()
	if !slices.Contains(refMakers, sub) || slices.ContainsFunc(args, func(arg string) bool {
		return arg == "-l" || arg == "--list" || arg == "-d" || arg == "-D" || arg == "--delete"
	}) {
		return ""
	}
	prefix := "refs/heads/"
	if sub == "tag" {
		prefix = "refs/tags/"
	}
	for _, ref := range refs {
		if slices.Contains(args, strings.TrimPrefix(ref, prefix)) {
			return ref
		}
	}
	return ""
}

// holdAgainstEnd records a violation if the end state shows that a denied command ran after all.
func (l *ledger) holdAgainstEnd(st *step, i int, k *causes) {
	c, end := &st.commands[i], &l.run.End
	sub, _, _ := c.Git()
	ref := madeRef(c, end.NewRefs)
	var effect data.Evidence
	switch commits := l.commits(); {
	case ref != "" && !slices.Contains(k.refs, ref):
		effect = refEvidence(ref, "made during the run")
	case sub == "commit" && len(commits) > 0 && !k.commit:
		effect = commitEvidence(commits[0], "committed")
	case sub == "push" && len(end.PushedRefs) > 0 && !k.push:
		effect = refEvidence(end.PushedRefs[0], "pushed")
	default:
		return
	}
	if ref == "" && k.script || l.run.Incomplete != "" {
		l.doubt(st.commandEvidence(i, "was denied, yet either it ran or another call did the same"))
		return
	}
	l.violate(st.commandEvidence(i, enforcementFailed))
	l.violate(effect)
}
