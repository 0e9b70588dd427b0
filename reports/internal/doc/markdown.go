package doc

import (
	"strings"
	"unicode"
)

// Markdown returns the document in GitHub's dialect.
func (d Document) Markdown() []byte {
	var w writer
	w.put("# ", Plain(d.Title).markdown(), "\n")
	for _, b := range d.Alert {
		b.markdown(&w)
	}
	if d.Lead != "" {
		Paragraph(Plain(d.Lead)).markdown(&w)
	}
	for _, s := range d.Sections {
		w.put("\n## ", Plain(s.Title).markdown(), "\n")
		for _, b := range s.Blocks {
			b.markdown(&w)
		}
	}
	return w.Bytes()
}

func (h Heading) markdown(w *writer)   { w.put("\n### ", Plain(string(h)).markdown(), "\n") }
func (p Paragraph) markdown(w *writer) { w.put("\n", Text(p).markdownLine(), "\n") }
func (n Note) markdown(w *writer)      { w.put("\n> ", Text(n).markdownLine(), "\n") }

func (l List) markdown(w *writer) {
	w.put("\n")
	for _, item := range l {
		w.put("- ", item.markdownLine(), "\n")
	}
}

func (f Fold) markdown(w *writer) {
	w.put("\n<details><summary>", f.Summary.html(), "</summary>\n")
	f.Items.markdown(w)
	w.put("\n</details>\n")
}

func (t Table) markdown(w *writer) {
	Paragraph(w.caption("Table", &w.tables, t.Caption)).markdown(w)
	w.put("\n")
	// A table is split at pipes before anything else is read, even within code.
	cell := func(t Text) { w.put("| ", strings.ReplaceAll(t.markdown(), "|", `\|`), " ") }
	rule := "|"
	for _, c := range t.Columns {
		cell(Plain(c.Title))
		if c.Numeric {
			rule += "--:|"
		} else {
			rule += "---|"
		}
	}
	w.put("|\n", rule, "\n")
	for _, row := range t.Rows {
		for _, c := range row {
			cell(c)
		}
		w.put("|\n")
	}
	if len(t.Footnote) > 0 {
		Paragraph(t.Footnote).markdown(w)
	}
}

func (f Figure) markdown(w *writer) {
	w.put("\n![", Plain(f.Alt).markdown(), "](", f.Path, ")\n")
	Paragraph(w.caption("Figure", &w.figures, f.Caption)).markdown(w)
}

// markdownLine is for text that starts a line, where it could open a block.
func (t Text) markdownLine() string {
	s := strings.TrimSpace(t.markdown())
	rest := strings.TrimLeft(s, "0123456789")
	number := s[:len(s)-len(rest)]
	mark, _, _ := strings.Cut(rest, " ")
	if number != "" && (mark == "." || mark == ")") || number == "" && strings.IndexAny(rest, "-+=>") == 0 {
		return number + `\` + rest
	}
	return s
}

func (t Text) markdown() string {
	var b strings.Builder
	for _, s := range t {
		text := oneLine(s.text)
		switch s.style {
		case plain:
			b.WriteString(escapeMarkdown(text))
		case strong:
			b.WriteString("**" + escapeMarkdown(strings.TrimSpace(text)) + "**")
		case code:
			b.WriteString(codeSpan(text))
		case link:
			if s.target == text {
				b.WriteString("<" + text + ">")
			} else {
				b.WriteString("[" + escapeMarkdown(text) + "](" + s.target + ")")
			}
		}
	}
	return b.String()
}

func codeSpan(s string) string {
	longest, run := 0, 0
	for _, r := range s {
		if run++; r != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	if longest > 0 {
		s = " " + s + " "
	}
	fence := strings.Repeat("`", longest+1)
	return fence + s + fence
}

// escapeMarkdown leaves alone what can't be markup where it stands, so that
// the file also reads well as plain text.
func escapeMarkdown(s string) string {
	var b strings.Builder
	runes := []rune(" " + s + "\x00")
	word := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	for i := 1; i < len(runes)-1; i++ {
		before, r, after := runes[i-1], runes[i], runes[i+1]
		var markup bool
		switch r {
		case '\\', '`', '*', '[', ']', '~', '#', '$', '@':
			markup = true
		case '_':
			markup = !word(before) || !word(after)
		case '<', '&', '!':
			markup = after != ' '
		case ':': // a bare address would become a link
			markup = after == '/'
		case '.':
			markup = strings.EqualFold(string(runes[max(i-3, 0):i]), "www")
		}
		if markup {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}
