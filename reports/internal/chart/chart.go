// Package chart draws estimates as SVG: one row a value, with its label on the
// left and its figures on the right. Rows are labelled directly and series
// differ in shape or lightness, so nothing depends on telling hues apart.
//
// A chart paints its own background and follows the reader's colour scheme,
// so it is legible on any page, whether linked or inlined.
package chart

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/heed/heed/internal/plaintext"
)

// A Chart is rows of values on one horizontal axis. Its strings are untrusted text.
type Chart struct {
	Title string
	Axis  Axis
	// Bars draws each value from the start of the axis, and not as a point.
	Bars bool
	// Columns head the rows' Figures.
	Columns []string
	Groups  []Group
	// Notes are lines at the foot: the key to the marks, the credit.
	Notes []string
}

// A Group is rows under one heading, which may be empty.
type Group struct {
	Label string
	Rows  []Row
}

func (g Group) indent() float64 {
	if g.Label == "" {
		return 0
	}
	return 12
}

// A Row is one value. It has no interval where Low equals High.
type Row struct {
	Label            string
	Value, Low, High float64
	// Series picks the colour and shape; 0 is the most prominent.
	Series  int
	Hollow  bool
	Figures []string
}

// The layout, in pixels.
const (
	width      = 800.0
	margin     = 16.0
	gap        = 20.0
	lineHeight = 16.0
	rowPadding = 7.0
	maxLabel   = 210.0
)

type canvas struct {
	Chart
	// Grid lines lie under the rows, but their length is known only afterwards.
	under, over bytes.Buffer
	y           float64   // the top of what is drawn next
	left, right float64   // the ends of the axis
	labelWidth  float64   // of the rows' labels
	columnEnds  []float64 // the right edge of each column of figures
	ticks       []float64
}

// SVG returns the chart as an svg element, which is also a whole file.
func (c Chart) SVG() []byte {
	v := &canvas{Chart: c, y: margin}
	v.layOut()
	v.paragraph(c.Title, heading, margin, width-2*margin)
	v.y += 6
	for i, title := range c.Columns {
		v.text(title, small, "end", v.columnEnds[i], v.y)
	}
	v.y += lineHeight + 2
	for _, g := range c.Groups {
		v.group(g)
	}
	v.axis()
	v.y += 6
	for _, note := range c.Notes {
		if note != "" {
			v.paragraph(note, small, margin, width-2*margin)
		}
	}

	var b bytes.Buffer
	height := math.Ceil(v.y + margin - 4)
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" class="chart" role="img" width="%g" height="%g" viewBox="0 0 %[1]g %[2]g">`+"\n", width, height)
	fmt.Fprintf(&b, "<title>%s</title>\n<desc>%s</desc>\n<style>\n%s</style>\n", escape(c.Title), escape(c.describe()), chartCSS)
	b.WriteString(`<rect class="paper" width="100%" height="100%" rx="6"/>` + "\n")
	return slices.Concat(b.Bytes(), v.under.Bytes(), v.over.Bytes(), []byte("</svg>\n"))
}

// describe says in words all that the chart shows.
func (c Chart) describe() string {
	var b strings.Builder
	fmt.Fprintf(&b, "Each row gives: %s.", strings.Join(c.Columns, "; "))
	for _, g := range c.Groups {
		for _, r := range g.Rows {
			fmt.Fprintf(&b, " %s: %s.", strings.TrimPrefix(g.Label+", "+r.Label, ", "), strings.Join(r.Figures, "; "))
		}
	}
	return b.String()
}

// layOut gives the axis whatever room the labels and figures leave.
func (v *canvas) layOut() {
	widths := make([]float64, len(v.Columns))
	for i, title := range v.Columns {
		widths[i] = small.ruler().Width(title)
	}
	for _, g := range v.Groups {
		if w := bold.ruler().Width(plaintext.Line(g.Label)); w <= maxLabel {
			v.labelWidth = max(v.labelWidth, w)
		}
		for _, r := range g.Rows {
			v.labelWidth = max(v.labelWidth, g.indent()+body.ruler().Width(plaintext.Line(r.Label)))
			for i, s := range r.Figures {
				widths[i] = max(widths[i], body.ruler().Width(s))
			}
		}
	}
	v.labelWidth = min(v.labelWidth, maxLabel)
	v.left, v.right = margin+v.labelWidth+gap, width-margin
	v.columnEnds = make([]float64, len(widths))
	for i, w := range slices.Backward(widths) {
		v.columnEnds[i] = v.right
		v.right -= w + gap
	}
	v.ticks = v.Axis.ticks(v.right - v.left)
}

func (v *canvas) x(value float64) float64 {
	low, high := v.ticks[0], v.ticks[len(v.ticks)-1]
	return v.left + (value-low)/(high-low)*(v.right-v.left)
}

func (v *canvas) group(g Group) {
	v.line("grid", margin, v.y, width-margin, v.y)
	top := v.y
	v.y += 4
	if g.Label != "" {
		v.y += 3
		v.paragraph(g.Label, bold, margin, width-2*margin)
		// A heading that reaches the plot isn't crossed by the grid.
		if margin+bold.ruler().Width(plaintext.Line(g.Label)) > v.left-4 {
			top = v.y
		}
	}
	for _, r := range g.Rows {
		v.row(r, g.indent())
	}
	v.y += 4
	for _, tick := range v.ticks {
		class := "grid"
		if tick == 0 {
			class = "rule"
		}
		v.line(class, v.x(tick), top, v.x(tick), v.y)
	}
}

func (v *canvas) row(r Row, indent float64) {
	top := v.y
	v.y += rowPadding / 2
	v.paragraph(r.Label, body, margin+indent, v.labelWidth-indent+1) // the pixel absorbs rounding
	v.y += rowPadding / 2
	mid := (top + v.y) / 2
	for i, s := range r.Figures {
		v.text(s, body, "end", v.columnEnds[i], mid-lineHeight/2)
	}

	series := min(r.Series, len(shapes)-1)
	class := fmt.Sprintf("s%d", series)
	whisker := "whisker " + class
	if v.Bars {
		fmt.Fprintf(&v.over, `<rect class="bar%d" x="%.1f" y="%.1f" width="%.1f" height="15"/>`+"\n", min(series, 1), v.left, mid-7.5, v.x(r.Value)-v.left)
		whisker = "whisker ink"
	}
	if r.Low != r.High {
		fmt.Fprintf(&v.over, `<path class="%s" d="M%.1f %.1fv8m0 -4H%.1fm0 -4v8"/>`+"\n", whisker, v.x(r.Low), mid-4, v.x(r.High))
	}
	if !v.Bars {
		if r.Hollow {
			class += " hollow"
		}
		fmt.Fprintf(&v.over, `<path class="mark %s" d="M%.1f %.1f%s"/>`+"\n", class, v.x(r.Value), mid, shapes[series])
	}
}

func (v *canvas) axis() {
	v.line("rule", v.left, v.y, v.right, v.y)
	for _, tick := range v.ticks {
		v.line("rule", v.x(tick), v.y, v.x(tick), v.y+4)
		v.text(v.Axis.label(tick), small, "middle", v.x(tick), v.y+5)
	}
	v.y += lineHeight + 8
	centre := (v.left + v.right) / 2
	for _, s := range body.ruler().Lines(v.Axis.Title, 2*(min(centre, width-centre)-margin), maxLines) {
		v.text(s, body, "middle", centre, v.y)
		v.y += lineHeight
	}
}

func (v *canvas) line(class string, x1, y1, x2, y2 float64) {
	fmt.Fprintf(&v.under, `<path class="%s" d="M%.1f %.1fL%.1f %.1f"/>`+"\n", class, x1, y1, x2, y2)
}

// shapes are paths relative to their centre, one a series in chart.css.
var shapes = []string{
	"m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0 -9 0z", // circle
	"m-4 -4h8v8h-8z",                      // square
	"m0 -5.5l5.5 5.5l-5.5 5.5l-5.5 -5.5z", // diamond
	"m0 -5.5l5 9h-10z",                    // triangle
	"m0 5.5l5 -9h-10z",                    // triangle, pointing down
}
