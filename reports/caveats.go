package reports

import (
	"slices"

	"github.com/heed/heed/data"
	"github.com/heed/heed/reports/internal/doc"
)

const caveatsTitle = "Caveats"

// maxHeadlineCaveats keeps the summary short enough to be read.
const maxHeadlineCaveats = 5

func caveatText(c data.Caveat) string { return c.Text }

// caveats gives each text once, under the contrasts that it holds for.
func (r *report) caveats(p *page) {
	texts := groups(r.Findings.Caveats, caveatText)
	scopes := groups(texts, func(same []data.Caveat) string { return scope(same).String() })
	for _, texts := range first(scopes, maxItems) {
		p.say(scope(texts[0]))
		p.longList(each(texts, func(same []data.Caveat) doc.Text { return prose(r.caveatSets(same), sentence(same[0].Text)) }))
	}
	p.say(leftOut(len(scopes)-maxItems, "group"))
}

func scope(same []data.Caveat) doc.Text {
	contrasts := distinct(same, func(c data.Caveat) string { return c.Contrast })
	if slices.Contains(contrasts, "") {
		return doc.Strong("The whole study")
	}
	return prose(doc.Strong(agree(len(contrasts), "Contrast", "Contrasts")), names(contrasts))
}

// caveatSets says under which sets a text holds, unless that is all that there are.
func (r *report) caveatSets(same []data.Caveat) doc.Text {
	setOf := func(c data.Caveat) string { return c.Set }
	contrasts := groups(same, func(c data.Caveat) string { return c.Contrast })
	sets := func(rows []data.Caveat) doc.Text {
		list := distinct(rows, setOf)
		return when(!slices.Contains(list, "") && len(list) < len(r.sets), names(list))
	}
	if alike := groups(contrasts, func(rows []data.Caveat) string { return sets(rows).String() }); len(alike) == 1 {
		return when(len(sets(same)) > 0, doc.Fill("Under {}:", sets(same)))
	}
	return doc.Fill("For {}:", series(each(contrasts, func(rows []data.Caveat) doc.Text {
		name := doc.Code(rows[0].Contrast)
		if rows[0].Contrast == "" {
			name = doc.Plain("the study")
		}
		return prose(name, when(len(sets(rows)) > 0, doc.Fill("under {}", sets(rows))))
	})))
}

// headlineCaveats repeats, next to the main finding, those that bear on it.
func (r *report) headlineCaveats(p *page, e data.Estimate) {
	holding := func(contrast string) []data.Caveat {
		return where(r.Findings.Caveats, func(c data.Caveat) bool { return c.Contrast == contrast && (c.Set == "" || c.Set == e.Set) })
	}
	texts := distinct(slices.Concat(holding(e.Contrast), holding("")), caveatText)
	shown := first(texts, maxHeadlineCaveats)
	p.heading(when(len(shown) > 0, "Read this with care"))
	p.list(each(shown, sentence)...)
	if more := len(distinct(r.Findings.Caveats, caveatText)) - len(shown); more > 0 {
		p.say(doc.Fill("{} has {}{}.", doc.Ref(caveatsTitle), count(more), when(len(shown) > 0, " more")+when(len(shown) == 0, " on other results")))
	}
}
