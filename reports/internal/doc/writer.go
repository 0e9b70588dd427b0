package doc

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/heed/heed/internal/plaintext"
)

// A writer collects one format's output and numbers its tables and figures.
type writer struct {
	bytes.Buffer
	tables, figures int
}

func (w *writer) put(parts ...string) {
	for _, s := range parts {
		w.WriteString(s)
	}
}

func (w *writer) caption(kind string, counter *int, t Text) Text {
	*counter++
	return Join(" ", Strong(kind+" "+strconv.Itoa(*counter)+"."), t)
}

// oneLine keeps a break at the edge of a span as a space, since another span may follow.
func oneLine(s string) string {
	return strings.Map(func(r rune) rune {
		if r == '\n' || r == '\t' {
			return ' '
		}
		return r
	}, plaintext.Clean(s))
}
