package chart

import (
	_ "embed"
	"fmt"
	"html"
	"strings"
	"unicode"

	"github.com/heed/heed/internal/plaintext"
	"github.com/heed/heed/reports/internal/wrap"
)

//go:embed chart.css
var chartCSS string

// A font is a class of chart.css, with the width of its em in pixels.
type font struct {
	class string
	em    float64
}

var (
	heading = font{"heading", 15 * 1.1}
	bold    = font{"bold", 13 * 1.1}
	body    = font{"body", 13}
	small   = font{"small", 12}
)

// glyphs bounds the widths of ASCII characters in Helvetica and Arial, in ems.
// SVG can't measure text, so the layout errs on the wide side.
var glyphs = []struct {
	chars string
	ems   float64
}{
	{" !',./:;I[\\]fijlt|", 0.3},
	{"()-`r{}\"*", 0.4},
	{"abcdeghknopqsuvxyz0123456789#$?_^J", 0.57},
	{"+<=>~−±", 0.6},
	{"%MWm@", 1.02},
}

func (f font) ruler() wrap.Ruler {
	return func(r rune) float64 {
		for _, g := range glyphs {
			if strings.ContainsRune(g.chars, r) {
				return g.ems * f.em
			}
		}
		if r <= unicode.MaxASCII {
			return 0.8 * f.em
		}
		return (0.7 + 0.3*wrap.Columns(r)) * f.em
	}
}

const maxLines = 3

// paragraph draws wrapped text and moves down past it.
func (v *canvas) paragraph(s string, f font, x, room float64) {
	for _, line := range f.ruler().Lines(s, room, maxLines) {
		v.text(line, f, "start", x, v.y)
		v.y += lineHeight
	}
}

func (v *canvas) text(s string, f font, anchor string, x, top float64) {
	fmt.Fprintf(&v.over, `<text class="%s" x="%.1f" y="%.1f" text-anchor="%s">%s</text>`+"\n", f.class, x, top+12.5, anchor, escape(s))
}

func escape(s string) string { return html.EscapeString(plaintext.Line(s)) }
