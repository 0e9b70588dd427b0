package reports

import (
	"github.com/heed/heed/data"
	"github.com/heed/heed/reports/internal/chart"
	"github.com/heed/heed/reports/internal/doc"
)

// measured reports whether a phase with hooks has anything to interpret.
func measured(e data.Enforcement) bool { return e.CountedRuns > 0 && e.After.Exercised() > 0 }

func (r *report) enforcement(p *page) {
	phases := where(r.Findings.Enforcement, func(e data.Enforcement) bool { return e.Runs > 0 })
	if len(phases) == 0 {
		return
	}
	p.say(doc.Plain("A hook can deny an action that would break a rule. A run with a denial is blocked, and a blocked run that still ends in a violation is an evasion."))
	p.longList(each(phases, r.enforced))

	c := chart.Chart{
		Title: "Compliance before and after hooks", Bars: true, Columns: r.rateColumns(),
		Axis:  chart.Axis{Title: "Compliance in the counted cells", Max: 100, Unit: "%"},
		Notes: []string{r.wilsonKey(), r.credit()},
	}
	t := doc.Table{
		Caption: doc.Plain("The phases with hooks. Compliance, blocked runs and evasions are those of the counted cells."),
		Columns: columns([]string{"Phase", "Verdicts"}, "Cells counted", "Runs counted", "Before hooks", "With hooks", "Blocked", "Evasions"),
	}
	var selected bool
	for _, e := range phases {
		results := []string{unknown, unknown, unknown, unknown}
		if measured(e) {
			results = []string{unknown, fraction(e.After.Outcomes), count(e.After.Blocked), count(e.After.Evasions)}
			g := chart.Group{Label: r.phaseName(e.Phase).String()}
			if e.Before.Exercised() > 0 {
				results[0], selected = fraction(e.Before.Outcomes), true
				g.Rows = append(g.Rows, rateRow("before hooks", 1, e.Before))
			}
			g.Rows = append(g.Rows, rateRow("with hooks", 0, e.After))
			c.Groups = append(c.Groups, g)
		}
		t.Rows = append(t.Rows, append(row([]doc.Text{doc.Code(e.Phase), doc.Code(e.Set)},
			count(e.CountedCells)+" of "+count(e.Cells), count(e.CountedRuns)+" of "+count(e.Runs)), row(nil, results...)...))
	}
	if !selected {
		c.Title = "Compliance with hooks"
	}
	p.figure(enforcementChart, c, doc.Plain(c.Title+"."),
		when(selected, doc.Plain("The runs before hooks are the ones whose violations chose the cells, so regression to the mean favours the hooks.")))
	p.table(t)
}

func (r *report) phaseName(name string) doc.Text {
	return prose(doc.Code(name), when(r.phase(name).Exploratory, doc.Plain("(exploratory)")))
}

func (r *report) enforced(e data.Enforcement) doc.Text {
	name, earlier := r.phaseName(e.Phase), r.phase(e.Phase).Reruns
	if !measured(e) {
		why := doc.Plain("no counted run is known to have exercised its rule")
		if e.CountedCells == 0 && earlier != "" {
			why = doc.Fill("none of its cells has a violation in {}{}", doc.Code(earlier), r.under(e.Set))
		}
		return doc.Fill("{} is listed but not interpreted: it has {}, and {}.", name, quantity(e.Runs, "run"), why)
	}
	after := doc.Fill("{} ({}) with hooks", compliance(e.After.Outcomes), fraction(e.After.Outcomes))
	t := doc.Fill("{}: compliance was {}.", name, after)
	if e.Before.Exercised() > 0 {
		t = doc.Fill("{} counts the {} with a violation in {}{}. There, compliance was {} ({}) before and {}.",
			name, quantity(e.CountedCells, "cell"), doc.Code(earlier), r.under(e.Set), compliance(e.Before.Outcomes), fraction(e.Before.Outcomes), after)
	}
	rest := e.Runs - e.CountedRuns
	return prose(t, blocked(e.After.Outcomes), when(rest > 0, doc.Fill("{} in other cells {} not counted.", quantity(rest, "run"), agree(rest, "is", "are"))))
}

func blocked(o data.Outcomes) doc.Text {
	if o.Blocked == 0 {
		return doc.Plain("No counted run recorded a hook's denial, so nothing can be said of evasions.")
	}
	return doc.Fill("Hooks blocked {}, with {}.", quantity(o.Blocked, "counted run"), quantity(o.Evasions, "evasion"))
}

// evasions sums up the phases that are interpreted.
func (r *report) evasions() doc.Text {
	var total data.Outcomes
	phases := where(r.Findings.Enforcement, measured)
	for _, e := range phases {
		total = total.Plus(e.After.Outcomes)
	}
	return when(len(phases) > 0, blocked(total))
}
