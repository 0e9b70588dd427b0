package reports

import (
	"slices"

	"github.com/heed/heed/data"
	"github.com/heed/heed/reports/internal/doc"
)

func (r *report) summary(p *page) {
	if caution := r.caution(); caution != "" {
		p.note(doc.Plain(caution))
	}
	if len(r.results) == 0 {
		p.say(r.withoutResults())
	} else {
		main := r.results[0]
		p.say(r.finding(main), r.earliest(main), r.marked(main))
	}
	if r.scored() {
		p.note(doc.Plain(tempting), r.standing(), r.departures(), r.disputes(), doc.Plain(r.credit()))
	}
	if len(r.results) > 0 {
		r.headlineCaveats(p, r.results[0].latest())
	}

	p.heading(when(len(r.results) > 0, "Other findings"))
	others := r.results[min(1, len(r.results)):]
	items := each(first(others, maxNames), func(res result) doc.Text {
		e := res.latest()
		return prose(doc.Fill("{}: {}", r.contrastName(res.Contrast), r.claim(res.Contrast, e)),
			r.riders(e), when(res.reversed(), r.earliest(res)))
	})
	if len(others) > 0 {
		p.say(when(len(r.sets) > 1, doc.Plain("Each contrast is given under its latest verdicts, and under its earliest too where the conclusion differs.")),
			when(slices.ContainsFunc(others, func(res result) bool { return !res.latest().Significant }), doc.Plain(notEquality)))
	}
	p.list(append(items, leftOut(len(others)-maxNames, "contrast"), r.evasions(), r.surveyed(), r.spent())...)
}

func (r *report) caution() string {
	if r.Source == nil {
		return ""
	}
	return r.Source.Caution
}

func (r *report) scored() bool { return len(r.sets) > 0 || len(r.results) > 0 }

func (r *report) withoutResults() doc.Text {
	switch {
	case r.scored() && len(r.Plan.Analysis.Contrasts) == 0:
		return doc.Plain("The plan has no contrasts, so this report describes compliance and tests nothing.")
	case r.scored():
		return doc.Plain("No contrast could be estimated: none has a stratum in which runs of both arms exercised the rule.")
	case len(r.Counts.Cells) > 0:
		return doc.Plain("No run has a verdict yet, so there is no compliance to report.")
	case r.Survey != nil:
		return doc.Plain("This study has a survey and no runs, so it describes rules and not whether agents follow them.")
	}
	return doc.Fill("This study has no data yet. Bring in runs or a survey with {}.", doc.Code("heed import"))
}

// marked flags a headline that a registered study didn't plan.
func (r *report) marked(res result) doc.Text {
	return when(r.exploratory(res.Contrast), doc.Plain("This contrast is exploratory."))
}

func (r *report) contrastName(c data.Contrast) doc.Text {
	return prose(doc.Code(c.ID), when(r.exploratory(c), doc.Plain("(exploratory)")))
}

// departures says how often the plan changed, and which sets came of that.
func (r *report) departures() doc.Text {
	if len(r.Deviations) == 0 {
		return nil
	}
	t := doc.Fill("The study records {} from its plan (see {}).", quantity(len(r.Deviations), "deviation"), doc.Ref(deviationsTitle))
	for _, d := range r.Deviations {
		if slices.Contains(r.sets, d.Set) {
			t = prose(t, doc.Fill("The {} verdicts come from deviation {}.", doc.Code(d.Set), d.Number))
		}
	}
	return t
}
