// Package doc is a small document model, with writers for Markdown and HTML.
// Every string in it is text, never markup: the writers do all escaping.
package doc

import (
	"fmt"
	"net/url"
	"strings"
	"unicode"
)

// A Document is a title, an optional lead paragraph and sections.
type Document struct {
	Title, Lead string
	// Alert comes before all but the title.
	Alert    []Block
	Sections []Section
}

// A Section is an entry in the table of contents.
type Section struct {
	Title  string
	Blocks []Block
}

// A Block is one of the types below.
type Block interface {
	markdown(*writer)
	html(*writer)
}

type (
	// A Heading divides a section.
	Heading string
	// A Paragraph is running text.
	Paragraph Text
	// A Note is a paragraph that is set off so that it isn't missed.
	Note Text
	// A List is a bulleted list.
	List []Text
)

// A Fold is a list that stays closed until the reader opens it, or prints it.
type Fold struct {
	Summary Text
	Items   List
}

// A Table is numbered by the writers. Every row has a cell for each column.
type Table struct {
	Caption Text
	Columns []Column
	Rows    [][]Text
	// Footnote explains the table's marks, or says what it leaves out.
	Footnote Text
}

// A Column is the head of a table's column. Numeric ones align right.
type Column struct {
	Title   string
	Numeric bool
}

// A Figure is numbered by the writers. Markdown links to Path and HTML inlines
// SVG; these two alone are trusted.
type Figure struct {
	Path    string
	SVG     []byte
	Alt     string
	Caption Text
}

// Text is a run of styled spans.
type Text []span

type span struct {
	style        style
	text, target string
}

type style int

const (
	plain style = iota
	code
	strong
	link
)

// Plain returns s as it is.
func Plain(s string) Text { return styled(plain, s) }

// Code returns s as a name or a command.
func Code(s string) Text { return styled(code, s) }

// Strong returns s emphasised.
func Strong(s string) Text { return styled(strong, s) }

func styled(st style, s string) Text {
	if s == "" {
		return nil
	}
	return Text{{style: st, text: s}}
}

// URL returns a link that shows its own address. Anything but a web address
// stays text.
func URL(address string) Text {
	u, err := url.Parse(address)
	odd := func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune("<>\"\\`|", r) }
	if err != nil || u.Scheme != "https" && u.Scheme != "http" || u.Host == "" || strings.ContainsFunc(address, odd) {
		return Code(address)
	}
	return Text{{link, address, address}}
}

// Ref returns a link to the section with the given title.
func Ref(title string) Text { return Text{{link, title, "#" + anchor(title)}} }

// anchor names a heading as GitHub does.
func anchor(title string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ' || r == '-':
			return '-'
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return -1
	}, title)
}

// Fill replaces each {} in pattern with the next argument. A Text keeps its
// styles, and anything else is printed plainly. It panics if the counts differ.
func Fill(pattern string, args ...any) Text {
	parts := strings.Split(pattern, "{}")
	if len(parts) != len(args)+1 {
		panic(fmt.Sprintf("doc: %d arguments for %q", len(args), pattern))
	}
	t := Plain(parts[0])
	for i, arg := range args {
		part, ok := arg.(Text)
		if !ok {
			part = Plain(fmt.Sprint(arg))
		}
		t = t.add(part).add(Plain(parts[i+1]))
	}
	return t
}

// Join puts sep between the texts that aren't empty.
func Join(sep string, texts ...Text) Text {
	var t Text
	for _, part := range texts {
		if len(t) > 0 && len(part) > 0 {
			t = t.add(Plain(sep))
		}
		t = t.add(part)
	}
	return t
}

// add merges neighbours of one style, so that no markup can form across them.
func (t Text) add(u Text) Text {
	for _, s := range u {
		if n := len(t) - 1; n >= 0 && t[n].style == s.style && s.style != link {
			t[n].text += s.text
		} else {
			t = append(t, s)
		}
	}
	return t
}

// String returns the text without its styles, and not escaped in any way.
func (t Text) String() string {
	var b strings.Builder
	for _, s := range t {
		b.WriteString(s.text)
	}
	return b.String()
}
