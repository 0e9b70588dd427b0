package pattern

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

const (
	maxGlobBytes    = 4 << 10
	maxAlternatives = 1024
)

// Globs select paths, which have slashes and are relative to the repository's
// root. docs/rules.md gives their syntax. They are safe for concurrent use.
type Globs struct {
	globs []glob
	// allBut is set when the list has only negations, which then have
	// everything to take away from.
	allBut bool
	err    error
}

// A glob has no braces left, and is anchored at the root.
type glob struct {
	pattern string
	negated bool
}

// NewGlobs reads a list in which the last glob to match a path decides. An
// empty list matches nothing, and neither does an invalid glob.
func NewGlobs(list []string) *Globs {
	g := &Globs{}
	for _, written := range list {
		if err := g.add(written); err != nil && g.err == nil {
			g.err = fmt.Errorf("%.80q is not a valid glob: %w", written, err)
		}
	}
	g.allBut = len(g.globs) > 0 && !slices.ContainsFunc(g.globs, func(one glob) bool { return !one.negated })
	return g
}

func (g *Globs) add(written string) error {
	text, negated := strings.CutPrefix(strings.TrimSpace(written), "!")
	if text == "" {
		return errors.New("it is empty; write ** for every path")
	}
	if len(text) > maxGlobBytes {
		return fmt.Errorf("it is longer than the limit of %d KB", maxGlobBytes>>10)
	}
	for i := 0; i < len(text)-1; i++ {
		if text[i] == '\\' {
			if i++; isWord(rune(text[i])) || strings.HasPrefix(text[i:], "**") {
				return errors.New(`separate folders with /, not \`)
			}
		}
	}
	alternatives, err := expandBraces(text)
	if err != nil {
		return err
	}
	for _, alternative := range alternatives {
		pattern := anchored(alternative)
		if !doublestar.ValidatePattern(pattern) {
			return errors.New(`a [ is never closed or a \ ends it; write \[ for the character`)
		}
		g.globs = append(g.globs, glob{pattern, negated})
	}
	return nil
}

// Err says what is wrong with the first invalid glob, if there is one.
func (g *Globs) Err() error { return g.err }

// Match reports whether the globs select a path.
func (g *Globs) Match(name string) bool {
	name = path.Clean(name)
	for _, one := range slices.Backward(g.globs) {
		if matches(one.pattern, name) {
			return !one.negated
		}
	}
	return g.allBut && !isOutside(name)
}

// MayHold reports whether the globs point into a folder, so that removing it
// removes what they select: src for src/generated/**, or src/generated/v1. A
// folder that only a ** reaches, such as src/tmp for src/**/*.py, doesn't count.
// The root, ".", holds everything.
func (g *Globs) MayHold(dir string) bool {
	dir = path.Clean(dir)
	for _, one := range slices.Backward(g.globs) {
		if strings.HasSuffix(one.pattern, "/**") && matches(one.pattern, dir) {
			return !one.negated
		}
		if !one.negated && one.passesThrough(dir) {
			return true
		}
	}
	return g.allBut && !isOutside(dir)
}

func (g glob) passesThrough(dir string) bool {
	if dir == "." || g.pattern == "**" || g.pattern == "**/*" {
		return isOutside(dir) == isOutside(g.pattern)
	}
	for i := range len(g.pattern) {
		prefix := g.pattern[:i]
		if g.pattern[i] == '/' && strings.Trim(prefix, "*/") != "" && !strings.HasSuffix(prefix, "**") && matches(prefix, dir) {
			return true
		}
	}
	return false
}

func matches(pattern, name string) bool {
	return isOutside(pattern) == isOutside(name) && doublestar.MatchUnvalidated(pattern, name)
}

func isOutside(name string) bool {
	return name == ".." || strings.HasPrefix(name, "../") || strings.HasPrefix(name, "/")
}

// anchored rewrites a glob as doublestar's pattern from the root.
func anchored(text string) string {
	var segments []string
	switch {
	case strings.HasPrefix(text, "//"):
		segments = []string{""}
	case text != "." && !strings.HasPrefix(text, "./") && !strings.Contains(strings.TrimRight(text, "/"), "/"):
		segments = []string{"**"}
	}
	if text == "." || strings.HasSuffix(text, "/") {
		text += "/**"
	}
	for segment := range strings.SplitSeq(text, "/") {
		switch {
		case segment == "" || segment == ".":
		case segment != "**" && strings.HasPrefix(segment, "**"): // **.py
			segments = append(segments, "**", "*"+strings.TrimLeft(segment, "*"))
		default:
			segments = append(segments, segment)
		}
	}
	return strings.Join(slices.CompactFunc(segments, func(a, b string) bool { return a == "**" && b == "**" }), "/")
}

// expandBraces lists the alternatives of {a,b}. As in a shell, braces without a
// comma are plain characters, and come back escaped.
func expandBraces(text string) ([]string, error) {
	var done []string
	for queue := []string{text}; len(queue) > 0; queue = queue[1:] {
		if len(done)+len(queue) > maxAlternatives {
			return nil, fmt.Errorf("its braces give more than %d alternatives", maxAlternatives)
		}
		text := queue[0]
		cuts := firstBraces(text)
		if cuts == nil {
			done = append(done, escapeBraces(text))
		}
		for i := 1; i < len(cuts); i++ {
			queue = append(queue, text[:cuts[0]]+text[cuts[i-1]+1:cuts[i]]+text[cuts[len(cuts)-1]+1:])
		}
	}
	return done, nil
}

// firstBraces returns the offsets of the {, commas and } of the first list to close.
func firstBraces(text string) []int {
	var open [][]int
	for i := 0; i < len(text); i++ {
		switch c, top := text[i], len(open)-1; {
		case c == '\\':
			i++
		case c == '{':
			open = append(open, []int{i})
		case top < 0:
		case c == ',':
			open[top] = append(open[top], i)
		case c == '}' && len(open[top]) > 1:
			return append(open[top], i)
		case c == '}':
			open = open[:top]
		}
	}
	return nil
}

func escapeBraces(text string) string {
	if !strings.ContainsAny(text, "{}") {
		return text
	}
	return strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`).Replace(text)
}
