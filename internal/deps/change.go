package deps

import (
	"slices"
	"strings"
)

// A Hunk is one part of a unified diff.
type Hunk struct {
	OldStart int    // the first number of its @@ line
	Heading  string // what git wrote after the second @@
	Lines    []Line
}

// A Line is one line of a hunk, with or without its line ending.
type Line struct {
	Op   byte // '+', '-', or ' ' for context
	Text string
}

// A Change is what an edit did to a manifest.
type Change struct {
	Added    []string // neither a new version nor a move between sections is among them
	Existing []string // those seen to be there before
}

// Added reads a manifest's diff. With base, the text that the hunks apply to,
// the answer is exact. When base is "" or doesn't fit, an entry whose section is
// out of sight is judged by its shape and its neighbours.
func Added(name, base string, hunks ...Hunk) Change {
	if after, ok := apply(base, hunks); ok {
		return between(Declared(name, base), Declared(name, after))
	}
	read := formatOf(name)
	before, after := Declared(name, base), []string(nil)
	for _, h := range hunks {
		before = append(before, h.names(read, "- ", "- ")...)
		after = append(after, h.names(read, "+ ", "+")...)
	}
	return between(before, after)
}

// Edited is [Added] for an edit that turned the fragment from into the fragment
// to. For a file written whole, from is "".
func Edited(name, base, from, to string) Change {
	switch {
	case from == "":
		return between(Declared(name, base), Declared(name, to))
	case strings.Contains(base, from):
		return between(Declared(name, base), Declared(name, strings.Replace(base, from, to, 1)))
	}
	read := formatOf(name)
	before, after := Declared(name, base), []string(nil)
	for _, e := range read(from, false) {
		before = append(before, e.name)
	}
	// A line that stayed adds nothing, even if new neighbours change how it looks.
	stayed, lines := map[string]bool{}, strings.Split(to, "\n")
	for line := range strings.Lines(from) {
		stayed[strings.Trim(line, ", \t\r\n")] = true
	}
	for _, e := range read(to, false) {
		if !stayed[strings.Trim(lines[e.line], ", \t\r")] {
			after = append(after, e.name)
		}
	}
	return between(before, after)
}

func between(before, after []string) Change {
	var names nameSet
	names.add(before...)
	n := len(names.list)
	names.add(after...)
	return Change{Added: append([]string(nil), names.list[n:]...), Existing: names.list[:n:n]}
}

// names reads the lines whose Op is in side, and lists the dependencies on
// those whose Op is in wanted.
func (h Hunk) names(read format, side, wanted string) []string {
	lines := []Line{{}}
	// The heading is the last unindented line above. Only one that opens
	// something is sure to say where the hunk is.
	if heading := strings.TrimSpace(h.Heading); strings.TrimRight(heading, "[({=") != heading || isHeader(heading) {
		lines[0].Text = heading
	}
	for _, l := range h.Lines {
		if strings.IndexByte(side, l.Op) >= 0 {
			lines = append(lines, l)
		}
	}
	var text strings.Builder
	for _, l := range lines {
		text.WriteString(bare(l.Text) + "\n")
	}
	var names []string
	for _, e := range read(text.String(), false) {
		if e.line < len(lines) && strings.IndexByte(wanted, lines[e.line].Op) >= 0 {
			names = append(names, e.name)
		}
	}
	return names
}

// apply returns the text after the hunks, if they fit where they say. No base
// fits only a new file.
func apply(base string, hunks []Hunk) (after string, ok bool) {
	old := slices.Collect(strings.Lines(base))
	var out strings.Builder
	next := 0
	copyTo := func(end int) {
		for ; next < end; next++ {
			out.WriteString(bare(old[next]) + "\n")
		}
	}
	for _, h := range hunks {
		start := h.OldStart
		if slices.ContainsFunc(h.Lines, func(l Line) bool { return l.Op != '+' }) {
			start--
		}
		if start < next || start > len(old) {
			return "", false
		}
		copyTo(start)
		for _, l := range h.Lines {
			if l.Op != '+' {
				if next == len(old) || bare(old[next]) != bare(l.Text) {
					return "", false
				}
				next++
			}
			if l.Op != '-' {
				out.WriteString(bare(l.Text) + "\n")
			}
		}
	}
	copyTo(len(old))
	return out.String(), true
}

func bare(line string) string { return strings.TrimPrefix(strings.TrimRight(line, "\r\n"), "\ufeff") }
