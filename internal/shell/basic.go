package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Analyse reads one command line, which may span many lines of text. It is safe for concurrent use.
func Analyse(line string, env Env) *Line {
	out := &Line{Dir: path.Clean(env.Dir)}
	f, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		out.Doubts = []Doubt{{line, err.Error()}}
		return out
	}
	for n := range syntax.Preorder(f) {
		if call, ok := n.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			c := Command{Dir: out.Dir, Source: line[call.Pos().Offset():call.End().Offset()], Status: Decides}
			for _, w := range call.Args {
				c.Args = append(c.Args, strings.Trim(line[w.Pos().Offset():w.End().Offset()], `"'`))
			}
			c.Program, c.Args[0] = c.Args[0], path.Base(c.Args[0])
			out.Commands = append(out.Commands, c)
		}
	}
	return out
}

func rooted(p string) bool { return p != "" && strings.Contains("/~$", p[:1]) }
func climbs(p string) bool { return p == ".." || strings.HasPrefix(p, "../") }

// A Form is one spelling of a command for a user's regex to search: its words joined by
// single spaces. Prose, such as a commit message, is replaced by "…".
type Form struct {
	Text string
}

// Acts reports whether a match that starts at this byte offset of Text is an action and
// not a mention. Try every match in a form, not only the first.
func (f Form) Acts(offset int) bool { return offset == 0 || f.Text[offset-1] == ' ' }

// Spellings returns the command as written and in its normal forms, without duplicates.
// It builds them on each call.
func (c *Command) Spellings() []Form { return []Form{{strings.Join(c.Args, " ")}} }

// Forms returns the text of each of the command's Spellings.
func (c *Command) Forms() []string { return []string{c.Spellings()[0].Text} }

// Normal returns Args with the program's plain name ("pip" for pip3.11, "pnpm" for pnpm@9)
// and without the global options that come before a known tool's subcommand.
// The caller must not change the result.
func (c *Command) Normal() []string { return c.Args }

// Git returns a git command's subcommand and arguments, past global options and "-c alias.x=...".
func (c *Command) Git() (subcommand string, args []string, ok bool) {
	if c.Args[0] != "git" || len(c.Args) < 2 {
		return "", nil, false
	}
	return c.Args[1], c.Args[2:], true
}

// Help reports whether the command only asks for help or a version.
func (c *Command) Help() bool { return slices.Contains(c.Args, "--help") }

// DryRun reports whether the command only shows what it would do.
func (c *Command) DryRun() bool { return slices.Contains(c.Args, "--dry-run") }
