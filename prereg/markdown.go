package prereg

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"github.com/heed/heed/internal/plaintext"
)

// A page is Markdown being written. Users' text enters only through [prose],
// [code] and [page.quote], so that it stays text.
type page struct{ bytes.Buffer }

func (p *page) heading(level int, text string) {
	p.paragraph("%s %s", strings.Repeat("#", level), text)
}

func (p *page) paragraph(format string, args ...any) {
	if p.Len() > 0 && !bytes.HasSuffix(p.Bytes(), []byte("\n\n")) {
		p.WriteByte('\n')
	}
	fmt.Fprintf(p, format+"\n\n", args...)
}

func (p *page) item(format string, args ...any) { fmt.Fprintf(p, "- "+format+"\n", args...) }

// quote sets text out line for line.
func (p *page) quote(text string) {
	fence := "``" + fenceFor(text)
	p.paragraph("%stext\n%s\n%[1]s", fence, strings.TrimRight(plaintext.Clean(text), "\n"))
}

var (
	backticks = regexp.MustCompile("`+")
	// markup is what could start markup or a link anywhere but at the start of a line.
	markup = regexp.MustCompile("[\\\\`*_\\[\\]<>&#|~$@]|://|(?i:www)\\.")
)

func fenceFor(text string) string {
	fence := ""
	for _, run := range backticks.FindAllString(text, -1) {
		fence = max(fence, run)
	}
	return fence + "`"
}

// prose must not start a line.
func prose(text string) string {
	return markup.ReplaceAllStringFunc(plaintext.Line(text), func(m string) string { return m[:len(m)-1] + `\` + m[len(m)-1:] })
}

func code(text string) string {
	text = plaintext.Line(text)
	fence := fenceFor(text)
	if len(fence) > 1 || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}

func codes(texts []string) string {
	if len(texts) == 0 {
		return "none"
	}
	spans := make([]string, len(texts))
	for i, text := range texts {
		spans[i] = code(text)
	}
	return strings.Join(spans, ", ")
}
