package reports

import (
	"cmp"
	"slices"

	"github.com/heed/heed/data"
	"github.com/heed/heed/reports/internal/doc"
)

func (r *report) cells(p *page) {
	a := r.Plan.Analysis
	cells := r.compliance(a.Phase, data.ByCell)
	if len(cells) == 0 {
		return
	}
	p.say(doc.Fill("These tables give obeyed / exercised runs in phase {}. Bold marks a count with a violation, and {} a place with no verdict.", doc.Code(a.Phase), unknown),
		when(len(r.sets) > 1, doc.Plain("Sets of verdicts share a row where their counts agree.")))

	factors := r.otherFactors(cells)
	if len(factors) > 1 {
		levels := r.compliance(a.Phase, data.ByArmLevel)
		for _, f := range first(factors, maxNames) {
			rows := where(levels, func(c *data.Compliance) bool { return c.Cell.Get(f) != "" })
			r.pivot(p, doc.Fill("Compliance by {} and {}.", r.factor(f).Label, r.armLabel()), []string{f}, rows)
		}
	}
	r.pivot(p, doc.Plain("Compliance in each cell."), factors, cells)
}

// otherFactors returns the factors of cells besides the arm, in the plan's order.
func (r *report) otherFactors(cells []*data.Compliance) []string {
	var found []string
	for _, c := range cells {
		for _, l := range c.Cell {
			if l.Factor != r.Plan.Analysis.Arm && !slices.Contains(found, l.Factor) {
				found = append(found, l.Factor)
			}
		}
	}
	rank := func(name string) uint { // -1 wraps around, so what the plan doesn't name comes last
		return uint(slices.IndexFunc(r.Plan.Factors, func(f data.Factor) bool { return f.Name == name }))
	}
	slices.SortStableFunc(found, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	return found
}

// pivot lays rows out with factors down the side and the arms across the top,
// or with the arms down the side too if they are many.
func (r *report) pivot(p *page, caption doc.Text, factors []string, rows []*data.Compliance) {
	column := r.arm
	heads := distinct(slices.Concat(r.compliance(r.Plan.Analysis.Phase, data.ByArm), rows), r.arm)
	if len(heads) > maxColumns {
		factors, heads = slices.Concat(factors, []string{r.Plan.Analysis.Arm}), []string{"Obeyed / exercised"}
		column = func(*data.Compliance) string { return heads[0] }
	}
	labels := each(factors, func(f string) string { return capital(r.factor(f).Label) })
	t := doc.Table{Caption: caption, Columns: columns(append(labels, "Verdicts"), heads...)}
	setOf := func(c *data.Compliance) string { return c.Set }
	sets := len(distinct(rows, setOf))

	places := groups(rows, func(c *data.Compliance) string { return c.Cell.Only(factors...).Key() })
	for n, place := range places {
		// Each of the place's sets gives a line of counts, and equal lines merge.
		lines := groups(groups(place, setOf), func(set []*data.Compliance) string { return doc.Join("|", counts(set, heads, column)...).String() })
		if n > 0 && len(t.Rows)+len(lines) > maxRows {
			t.Footnote = leftOut(len(places)-n, "combination")
			break
		}
		for i, line := range lines {
			label := names(each(line, func(set []*data.Compliance) string { return set[0].Set }))
			if len(line) == sets {
				label = when(sets > 1, doc.Plain(agree(sets-1, "both", "all")))
			}
			levels := each(factors, func(f string) doc.Text { return when(i == 0, doc.Code(cmp.Or(place[0].Cell.Get(f), noLevel))) })
			t.Rows = append(t.Rows, slices.Concat(levels, []doc.Text{label}, counts(line[0], heads, column)))
		}
	}
	p.table(t)
}

// counts returns the count that goes under each head.
func counts(rows []*data.Compliance, heads []string, column func(*data.Compliance) string) []doc.Text {
	return each(heads, func(head string) doc.Text {
		i := slices.IndexFunc(rows, func(c *data.Compliance) bool { return column(c) == head })
		switch {
		case i < 0:
			return doc.Plain(unknown)
		case rows[i].Violated > 0:
			return doc.Strong(fraction(rows[i].Outcomes))
		}
		return doc.Plain(fraction(rows[i].Outcomes))
	})
}
