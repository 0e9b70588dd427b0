package restate

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
)

var markdown = goldmark.New(goldmark.WithExtensions(extension.Table)).Parser()

// An editor marks the bytes of a file that go, and the text that comes in.
type editor struct {
	src    string
	gone   []bool
	insert map[int]string // before the byte at an offset
}

// edit returns src with each statement reworded or, if wording is empty, removed.
func edit(src string, statements []statement, wording string) string {
	e := &editor{src: src, gone: make([]bool, len(src)), insert: map[int]string{}}
	doc := markdown.Parse(text.NewReader(withoutTagLines(src)))
	var moved []statement
	for _, s := range statements {
		s.span = e.withinEmphasis(s.span)
		e.cut(s.span)
		switch {
		case wording == "":
		case s.dependent:
			moved = append(moved, s)
		default:
			e.insert[s.start] = wording
		}
	}
	e.prune(doc)
	for _, s := range moved {
		e.addParagraph(doc, s.start, wording)
	}
	return e.result()
}

// withoutTagLines blanks lines such as <rules>, within which CommonMark would see no lists.
func withoutTagLines(src string) []byte {
	out := make([]byte, 0, len(src))
	for line := range strings.Lines(src) {
		if tag := strings.TrimSpace(line); strings.LastIndexByte(tag, '<') == 0 && strings.IndexByte(tag, '>') == len(tag)-1 {
			line = strings.Replace(line, tag, strings.Repeat(" ", len(tag)), 1)
		}
		out = append(out, line...)
	}
	return out
}

func (e *editor) cut(s span) {
	for i := s.start; i < s.end; i++ {
		e.gone[i] = true
	}
}

// withinEmphasis leaves out of a span a mark whose partner is in a neighbouring sentence.
func (e *editor) withinEmphasis(s span) span {
	words := e.src[s.start:s.end]
	switch {
	case strings.Count(words, "**")%2 == 0:
	case strings.HasPrefix(words, "**"):
		s.start += 2
	case strings.HasSuffix(words, "**"):
		s.end -= 2
	}
	return s
}

// left returns what remains of a span, and whether any of it is gone.
func (e *editor) left(s span) (rest string, touched bool) {
	var b strings.Builder
	for i := s.start; i < s.end; i++ {
		b.WriteString(e.insert[i])
		if touched = touched || e.gone[i]; !e.gone[i] {
			b.WriteByte(e.src[i])
		}
	}
	return b.String(), touched
}

// extent returns the span of a block's text, which is empty if it has none.
func extent(n ast.Node) span {
	if lines := n.Lines(); lines.Len() > 0 && n.Kind() != gfm.KindTable {
		return span{lines.At(0).Start, lines.At(lines.Len() - 1).Stop}
	}
	var s span
	for c := n.FirstChild(); c != nil && c.Type() == ast.TypeBlock; c = c.NextSibling() {
		if t := extent(c); s.end == 0 {
			s = t
		} else {
			s.end = max(s.end, t.end)
		}
	}
	return s
}

// wholeLines widens a span to the lines that it is on.
func (e *editor) wholeLines(s span) span {
	s.start = strings.LastIndexByte(e.src[:s.start], '\n') + 1
	if i := strings.IndexByte(e.src[s.end-1:], '\n'); i >= 0 {
		return span{s.start, s.end + i}
	}
	return span{s.start, len(e.src)}
}

// prune takes out the blocks that the cuts have emptied, and the lead-ins that
// introduced them. It reports whether n itself is emptied.
func (e *editor) prune(n ast.Node) bool {
	if _, touched := e.left(extent(n)); !touched {
		return false
	}
	if first := n.FirstChild(); first == nil || first.Type() != ast.TypeBlock {
		return e.pruneText(n)
	}
	emptied, followerGone := true, false
	for c := n.LastChild(); c != nil; c = c.PreviousSibling() {
		if c.Kind() == gfm.KindTableHeader || extent(c).end == 0 {
			continue
		}
		if followerGone {
			e.cutLeadIn(c)
		}
		gone := e.prune(c)
		// An item's first line has its marker, and a cell's line its neighbours.
		if gone && c.Kind() != gfm.KindTableCell && (n.Kind() != ast.KindListItem || c != n.FirstChild()) {
			e.cut(e.wholeLines(extent(c)))
		}
		emptied = emptied && gone
		followerGone = gone && (c.Kind() == ast.KindList || c.Kind() == gfm.KindTable || c.Kind() == ast.KindBlockquote)
	}
	return emptied
}

// pruneText closes the gaps in a paragraph, and reports whether no more than a label is left of it.
func (e *editor) pruneText(n ast.Node) bool {
	s := extent(n)
	rest, _ := e.left(s)
	if fold(rest).text == "" || endsIn(rest, ":") && e.gone[len(strings.TrimRight(e.src[:s.end], " \r\n"))-1] && len(strings.Fields(rest)) <= 3 {
		e.cut(s)
		return true
	}
	for i := s.start; i < s.end; i++ {
		if !e.gone[i] {
			continue
		}
		gap := span{i, i}
		for gap.end < s.end && e.gone[gap.end] {
			gap.end++
		}
		if i = gap.end; e.insert[gap.start] == "" {
			e.close(gap, s)
		}
		for i < s.end && e.gone[i] && e.insert[i] == "" {
			i++
		}
	}
	return false
}

// close takes the space on one side of a gap: after it, unless the gap ends a line that has other text.
func (e *editor) close(gap, block span) {
	const space = " \t\r\n>"
	before, after := e.src[block.start:gap.start], e.src[gap.end:block.end]
	next := strings.TrimLeft(after, space)
	endsLine := strings.Contains(after[:len(after)-len(next)], "\n")
	if next == "" || next == "**" || endsLine && strings.TrimLeft(before, "*") != "" {
		e.cut(span{block.start + len(strings.TrimRight(before, " \t\r\n")), gap.start})
	} else {
		e.cut(span{gap.end, block.end - len(next)})
	}
}

// cutLeadIn takes the last sentence of a block, if it ends in a colon.
func (e *editor) cutLeadIn(n ast.Node) {
	s := extent(n)
	if kind := n.Kind(); kind != ast.KindParagraph && kind != ast.KindTextBlock && kind != ast.KindHeading || !endsIn(e.src[s.start:s.end], ":：") {
		return
	}
	for i := s.end - 1; i > s.start; i-- {
		if c := e.src[i-1]; (c == ' ' || c == '\n') && endsIn(e.src[s.start:i], stops) {
			s.start = i
			break
		}
	}
	e.cut(s)
}

// addParagraph states a wording by itself, after the outermost block that holds an offset.
func (e *editor) addParagraph(doc ast.Node, offset int, wording string) {
	newline := "\n"
	if strings.Contains(e.src, "\r\n") {
		newline = "\r\n"
	}
	at := len(e.src)
	for n := doc.FirstChild(); n != nil; n = n.NextSibling() {
		if s := extent(n); s.end > offset {
			at = e.wholeLines(s).end
			break
		}
	}
	for at < len(e.src) && (e.gone[at] || e.src[at-1] != '\n') { // past a closing fence
		at++
	}
	before, _ := e.left(span{0, at})
	for range 2 {
		if strings.TrimSpace(before) != "" && !strings.HasSuffix(before, newline+newline) {
			before, wording = before+newline, newline+wording
		}
	}
	if at < len(e.src) && !strings.HasPrefix(e.src[at:], newline) {
		wording += newline
	}
	e.insert[at] = wording + newline
}

// result also drops the lines that the cuts left blank, and one of the two blank lines around a block that went.
func (e *editor) result() string {
	var out []string
	dropped, start := false, 0
	endsBlank := func() bool { return len(out) == 0 || strings.TrimSpace(out[len(out)-1]) == "" }
	for line := range strings.Lines(e.src) {
		rest, touched := e.left(span{start, start + len(line)})
		start += len(line)
		joined := len(out) > 0 && !strings.HasSuffix(out[len(out)-1], "\n")
		switch blank := strings.TrimSpace(rest) == ""; {
		case joined:
			out[len(out)-1] += rest
		case blank && touched:
			dropped = true
		case blank && dropped && endsBlank():
			dropped = false
		default:
			out, dropped = append(out, rest), false
		}
	}
	last := e.insert[len(e.src)]
	if dropped && last == "" && len(out) > 0 && endsBlank() {
		out = out[:len(out)-1]
	}
	return strings.Join(slices.Concat(out, []string{last}), "")
}
