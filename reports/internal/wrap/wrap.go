// Package wrap breaks text into lines of a given width.
package wrap

import (
	"strings"
	"unicode"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"github.com/heed/heed/internal/plaintext"
)

// A Ruler gives the width of a character, in any unit.
type Ruler func(rune) float64

// Columns is the Ruler of a terminal. It ignores the locale.
func Columns(r rune) float64 {
	if r <= unicode.MaxASCII {
		return 1
	}
	return float64(twwidth.WidthWithOptions(string(r), twwidth.Options{}))
}

// Width returns the width of s.
func (ruler Ruler) Width(s string) float64 {
	var w float64
	for _, r := range s {
		w += ruler(r)
	}
	return w
}

// Lines cleans s and breaks it into between one and limit lines, after a space
// or a name's punctuation where it can. Text that needs more lines loses its
// middle, since long names tend to differ at their ends.
func (ruler Ruler) Lines(s string, width float64, limit int) []string {
	rest := strings.TrimSpace(plaintext.Line(s))
	var lines []string
	for ruler.Width(rest) > width {
		if len(lines) == limit-1 {
			return append(lines, ruler.shorten(rest, width))
		}
		head := ruler.prefix(rest, width)
		if next := rest[len(head):]; next != "" && next[0] != ' ' {
			i := strings.LastIndexByte(head, ' ')
			if i <= len(head)/2 {
				i = max(i, strings.LastIndexAny(head, "-_/"))
			}
			if i > 0 {
				head = head[:i+1]
			}
		}
		lines, rest = append(lines, strings.TrimSpace(head)), strings.TrimSpace(rest[len(head):])
	}
	return append(lines, rest)
}

// prefix returns as much of s as fits, and at least one character.
func (ruler Ruler) prefix(s string, width float64) string {
	for i, r := range s {
		if width -= ruler(r); width < 0 && i > 0 {
			return s[:i]
		}
	}
	return s
}

func (ruler Ruler) shorten(s string, width float64) string {
	head := ruler.prefix(s, width/2-ruler('…')) + "…"
	width -= ruler.Width(head)
	runes := []rune(s)
	i := len(runes)
	for ; i > 0 && ruler(runes[i-1]) <= width; i-- {
		width -= ruler(runes[i-1])
	}
	return head + string(runes[i:])
}
