package importer

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

// A sheet is a file seen as rows of text under a header, whatever its syntax.
type sheet struct {
	header    []heading
	line      int  // of the header, or of the first JSON object
	delimiter rune // 0 for JSON
	size      int  // an estimate of the number of rows, never far above it
	// rows yields each row's line and trimmed fields, one for each heading, in
	// a slice that it reuses. Malformed rows go to the problems instead.
	rows func(*problems) iter.Seq2[int, []string]
}

// A heading is the name of a column as the file writes it.
type heading struct {
	text string
	key  string // empty for a column with no name
	line int
}

func newHeading(text string, line int) heading {
	return heading{trim(text), columnKey(text), line}
}

// columnKey reduces a column's name to its letters and digits, so that
// "Cost (USD)" and "costUsd" are both cost_usd.
func columnKey(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// index returns the position of the named column, or -1.
func (s *sheet) index(name string) int {
	key := columnKey(name)
	return slices.IndexFunc(s.header, func(h heading) bool { return h.key == key })
}

// has returns how many of the named columns the sheet has.
func (s *sheet) has(names ...string) int {
	n := 0
	for _, name := range names {
		if s.index(name) >= 0 {
			n++
		}
	}
	return n
}

// first returns the named column's value in the first row.
func (s *sheet) first(name string) string {
	if at := s.index(name); at >= 0 {
		for _, fields := range s.rows(new(problems)) {
			return fields[at]
		}
	}
	return ""
}

// trim removes surrounding space, the invisible kinds included.
func trim(s string) string {
	if s == "" || isGraphicASCII(s[0]) && isGraphicASCII(s[len(s)-1]) {
		return s
	}
	return strings.TrimFunc(s, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
}

func isGraphicASCII(c byte) bool { return ' ' < c && c <= '~' }

// isAside reports whether a line is a comment or a Markdown code fence.
func isAside(line string) bool {
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "```")
}

// blanks are what spreadsheets, R, pandas and databases write for no value.
var blanks = []string{"", "NA", "N/A", "#N/A", "<NA>", "NaN", "null", "None", "nil", `\N`, "-", "–", "—"}

func isBlank(s string) bool {
	if s != "" && isDigits(s[:1]) {
		return false
	}
	return len(s) <= len("null") && slices.ContainsFunc(blanks, func(b string) bool { return len(s) == len(b) && strings.EqualFold(s, b) })
}
