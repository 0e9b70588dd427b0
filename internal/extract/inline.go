package extract

import (
	"bytes"
	"html"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"
)

// A piece is the plain text of a line, or of the part of it between two tags.
type piece struct {
	text  string
	line  int
	apart bool   // a tag parts it from the piece before
	tag   string // the name of the tag that opened it
}

// styling are the tags that only change how text looks.
var styling = wordSet("a b i u em strong span font mark small big sub sup img ins")

// A flattener writes inline Markdown as plain text that keeps its backticks.
type flattener struct {
	*document
	pieces  []piece
	current piece
	text    []byte
}

func (d *document) flatten(block ast.Node) []piece {
	f := flattener{document: d, text: d.scratch[:0]}
	f.children(block)
	f.flush()
	d.scratch = f.text
	return f.pieces
}

// plain returns a block's text as one line.
func (d *document) plain(block ast.Node) string {
	pieces := d.flatten(block)
	if len(pieces) == 1 {
		return pieces[0].text
	}
	texts := make([]string, len(pieces))
	for i, p := range pieces {
		texts[i] = p.text
	}
	return strings.Join(texts, " ")
}

func (f *flattener) flush() {
	if f.current.text = string(bytes.TrimSpace(f.text)); f.current.text != "" {
		if strings.Contains(f.current.text, "  ") || strings.Contains(f.current.text, "\t") {
			f.current.text = strings.Join(strings.Fields(f.current.text), " ")
		}
		f.pieces = append(f.pieces, f.current)
		f.current = piece{}
	}
	f.text, f.current.line = f.text[:0], 0
}

func (f *flattener) write(at int, text []byte) {
	if f.current.line == 0 {
		f.current.line = f.lineAt(at)
	}
	f.text = append(f.text, text...)
}

func (f *flattener) children(parent ast.Node) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.Text:
			f.write(n.Segment.Start, unescape(n.Segment.Value(f.src)))
			if n.SoftLineBreak() || n.HardLineBreak() {
				f.flush()
			}
		case *ast.CodeSpan:
			f.codeSpan(n)
		case *ast.RawHTML:
			f.tag(n)
		case *ast.Image, *gfm.Strikethrough:
		default:
			f.children(n)
		}
	}
}

func unescape(text []byte) []byte {
	if bytes.IndexByte(text, '\\') >= 0 {
		text = util.UnescapePunctuations(text)
	}
	if bytes.IndexByte(text, '&') >= 0 && bytes.IndexByte(text, ';') >= 0 {
		text = []byte(tidy(html.UnescapeString(string(text))))
	}
	return text
}

func (f *flattener) codeSpan(code *ast.CodeSpan) {
	at := -1
	for n := code.FirstChild(); n != nil; n = n.NextSibling() {
		part, ok := n.(*ast.Text)
		if !ok {
			continue
		}
		if at < 0 {
			f.write(part.Segment.Start, []byte("`"))
		}
		at = part.Segment.Start
		for _, c := range f.src[at:part.Segment.Stop] {
			switch c {
			case '\n':
				c = ' '
			case '`':
				c = '\''
			}
			f.text = append(f.text, c)
		}
	}
	if at >= 0 {
		f.text = append(f.text, '`')
	}
}

// tag tells tags that hold text from a <placeholder> or a <Component> that the text names.
func (f *flattener) tag(n *ast.RawHTML) {
	at := n.Segments.At(0)
	raw := string(at.Value(f.src))
	name, closing := tagName(raw), strings.HasPrefix(raw, "</")
	rest, _, _ := bytes.Cut(f.src[at.Stop:], []byte("\n"))
	rest = bytes.TrimSpace(rest)
	atEdge := len(bytes.TrimSpace(f.text)) == 0 && !closing || closing && (len(rest) == 0 || rest[0] == '<')
	switch {
	case strings.HasPrefix(raw, "<!--"):
		f.comments = append(f.comments, span{f.lineAt(at.Start), f.lineAt(n.Segments.At(n.Segments.Len() - 1).Start)})
	case name == "br", name == "li" && f.closes(name), atEdge && !styling[name] && !isCodeTag(name) && f.closes(name):
		f.flush()
		if f.current.apart = true; !closing {
			f.current.tag = name
		}
	case isCodeTag(name) && f.closes(name):
		f.write(at.Start, []byte("`"))
	case styling[name] && (f.closes(name) || strings.Contains(raw, "src=")):
	default:
		f.write(at.Start, []byte(raw))
	}
}

func isCodeTag(name string) bool { return slices.Contains([]string{"code", "kbd", "tt"}, name) }

// closes reports whether a tag is closed anywhere in the document.
func (d *document) closes(name string) bool {
	if d.closed == nil {
		d.closed = map[string]bool{}
		for _, after := range bytes.Split(d.src, []byte("</"))[1:] {
			d.closed[tagName(string(after[:min(len(after), 80)]))] = true
		}
	}
	return d.closed[name]
}
