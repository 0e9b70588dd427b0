package chart

import (
	"encoding/xml"
	"slices"
	"strings"
	"testing"
)

func TestTicks(t *testing.T) {
	for _, tt := range []struct {
		axis Axis
		want []float64
	}{
		{Axis{Max: 100}, []float64{0, 20, 40, 60, 80, 100}},
		{Axis{Min: -7, Max: 37}, []float64{-10, 0, 10, 20, 30, 40}},
		{Axis{Min: -100, Max: 100}, []float64{-100, -50, 0, 50, 100}},
		{Axis{}, []float64{0, 1}},
	} {
		if got := tt.axis.ticks(220); !slices.Equal(got, tt.want) {
			t.Errorf("%+v has ticks %v, want %v", tt.axis, got, tt.want)
		}
	}
}

func TestLongLabelsNeitherClipNorOverlap(t *testing.T) {
	long := strings.Repeat("Wide 規則 label_", 40)
	rows := []Row{{Label: long, Value: 5, High: 9, Figures: []string{"1,000,000/1,000,000"}}, {Label: long, Figures: []string{"0"}}}
	c := Chart{Title: long, Notes: []string{long}, Axis: Axis{Title: long, Max: 9}, Columns: []string{"Runs"}, Groups: []Group{{long, rows}, {"", rows}}}
	var svg struct {
		Height float64 `xml:"height,attr"`
		Texts  []struct {
			Class  string  `xml:"class,attr"`
			Anchor string  `xml:"text-anchor,attr"`
			X      float64 `xml:"x,attr"`
			Y      float64 `xml:"y,attr"`
			Text   string  `xml:",chardata"`
		} `xml:"text"`
	}
	if err := xml.Unmarshal(c.SVG(), &svg); err != nil || len(svg.Texts) == 0 {
		t.Fatalf("%d texts, error %v", len(svg.Texts), err)
	}
	type box struct{ left, right, top, bottom float64 }
	var boxes []box
	for _, text := range svg.Texts {
		w := map[string]font{"heading": heading, "bold": bold, "body": body, "small": small}[text.Class].ruler().Width(text.Text)
		left := text.X - w*map[string]float64{"middle": 0.5, "end": 1}[text.Anchor]
		b := box{left, left + w, text.Y - 12, text.Y + 3}
		if b.left < 0 || b.right > width || b.top < 0 || b.bottom > svg.Height {
			t.Errorf("%q is clipped: %+v", text.Text, b)
		}
		if slices.ContainsFunc(boxes, func(o box) bool { return b.left < o.right && o.left < b.right && b.top < o.bottom && o.top < b.bottom }) {
			t.Errorf("%q overlaps another text: %+v", text.Text, b)
		}
		boxes = append(boxes, b)
	}
}
