package reports

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/heed/heed/reports/internal/doc"
)

func prose(sentences ...doc.Text) doc.Text { return doc.Join(" ", sentences...) }

// agree returns the form of a word that goes with n.
func agree(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// quantity counts a noun whose plural is regular.
func quantity(n int, noun string) string { return count(n) + " " + agree(n, noun, noun+"s") }

// series returns "a, b and c".
func series(items []doc.Text) doc.Text {
	if len(items) > maxNames {
		items = append(items[:maxNames-1:maxNames-1], doc.Fill("{} others", count(len(items)-maxNames+1)))
	}
	if len(items) == 0 {
		return nil
	}
	last := len(items) - 1
	return doc.Join(" and ", doc.Join(", ", items[:last]...), items[last])
}

func names(list []string) doc.Text { return series(each(list, doc.Code)) }

func capital(s string) string {
	r, size := utf8.DecodeRuneInString(s)
	if r == utf8.RuneError {
		return s
	}
	return string(unicode.ToUpper(r)) + s[size:]
}

// sentence ends someone's text with a full stop, unless it is ended already.
func sentence(s string) doc.Text {
	s = strings.TrimSpace(s)
	if last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(s, `)"'”’`)); s != "" && !unicode.Is(unicode.Sentence_Terminal, last) {
		s += "."
	}
	return doc.Plain(s)
}
