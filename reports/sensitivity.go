package reports

import (
	"cmp"
	"slices"

	"github.com/heed/heed/data"
	"github.com/heed/heed/reports/internal/doc"
)

func (r *report) sensitivity(p *page) {
	// A contrast's rows under one set, in the order of the estimates.
	redone := groups(r.Findings.Sensitivity, func(s data.Sensitivity) string { return s.Contrast + "\x00" + s.Set })
	var all []variants
	for _, res := range r.results {
		for _, e := range res.estimates {
			if i := slices.IndexFunc(redone, func(g []data.Sensitivity) bool { return g[0].Contrast == e.Contrast && g[0].Set == e.Set }); i >= 0 {
				all = append(all, variants{e, redone[i]})
			}
		}
	}
	p.heading("Leaving out one " + r.factor(r.Plan.Analysis.LeaveOut).Label)
	r.leaveOneOut(p, all)
	p.heading("Runs that did not exercise the rule")
	r.excluded(p, all)
	p.heading("Where the bootstrap collapsed")
	r.bounds(p)
	p.heading("Coverage of the intervals")
	r.coverage(p)
}

// variants are the ways in which one estimate was redone.
type variants struct {
	data.Estimate
	rows []data.Sensitivity
}

func (v variants) of(kind data.Variant) []data.Sensitivity {
	return where(v.rows, func(s data.Sensitivity) bool { return s.Variant == kind })
}

func (v variants) effect(kind data.Variant) string {
	if rows := v.of(kind); len(rows) > 0 {
		return signed(rows[0].Effect)
	}
	return unknown
}

func (r *report) isHeadline(e data.Estimate) bool { return e == r.results[0].latest() }

// estimates returns those that pass a test, each contrast's together.
func (r *report) estimates(keep func(data.Estimate) bool) []data.Estimate {
	return slices.Concat(each(r.results, func(res result) []data.Estimate { return where(res.estimates, keep) })...)
}

// addEstimate appends a row about an estimate, naming its contrast only once.
func addEstimate(t *doc.Table, last *string, e data.Estimate, cells ...doc.Text) {
	t.Rows = append(t.Rows, append([]doc.Text{when(e.Contrast != *last, doc.Code(e.Contrast)), doc.Code(e.Set)}, cells...))
	*last = e.Contrast
}

// holds says whether a range of effects stays on one side of 0.
func holds(low, high float64) string {
	switch {
	case sign(low) > 0:
		return "stays above 0"
	case sign(high) < 0:
		return "stays below 0"
	}
	return "includes 0"
}

func (r *report) leaveOneOut(p *page, all []variants) {
	noun := r.factor(r.Plan.Analysis.LeaveOut).Label
	t := doc.Table{
		Caption: doc.Fill("The lowest and highest effect, in percentage points, with one {} left out at a time.", noun),
		Columns: slices.Concat(columns([]string{"Contrast", "Verdicts"}, "Effect", "Lowest"), columns([]string{"Without"}, "Highest"), columns([]string{"Without"})),
	}
	var last string
	for _, v := range all {
		rows := v.of(data.LeaveOneOut)
		if len(rows) == 0 {
			continue
		}
		byEffect := func(a, b data.Sensitivity) int { return cmp.Compare(a.Effect, b.Effect) }
		low, high := slices.MinFunc(rows, byEffect), slices.MaxFunc(rows, byEffect)
		without := func(end data.Sensitivity) doc.Text {
			ties := where(rows, func(s data.Sensitivity) bool { return sign(s.Effect-end.Effect) == 0 })
			if len(ties) > 1 && len(ties) == len(rows) {
				return doc.Plain("any one")
			}
			if len(ties) > 1 {
				return doc.Fill("any one of {}", count(len(ties)))
			}
			return doc.Code(end.Without)
		}
		if r.isHeadline(v.Estimate) {
			p.say(doc.Fill("With one {} left out at a time, the effect of {}{} runs from {} points (without {}) to {} (without {}), a range that {}.",
				noun, doc.Code(v.Contrast), r.under(v.Set), signed(low.Effect), without(low), signed(high.Effect), without(high), holds(low.Effect, high.Effect)))
		}
		addEstimate(&t, &last, v.Estimate, doc.Plain(signed(v.Effect)), doc.Plain(signed(low.Effect)), without(low), doc.Plain(signed(high.Effect)), without(high))
	}
	p.table(t)
}

func (r *report) excluded(p *page, all []variants) {
	t := doc.Table{
		Caption: doc.Plain("The share of runs that exercised the rule, and the effect in percentage points when the excluded runs are counted."),
		Columns: columns([]string{"Contrast", "Verdicts"}, "Exercised, treatment", "Exercised, control", "Effect", "All as obeyed", "All as violated", "Worst case", "Best case"),
		Footnote: doc.Fill("Excluded runs are those whose verdict is {} or {}. The worst case counts them as violated in the treatment and as obeyed in the control, "+
			"and the best case does the reverse. These are point estimates, without sampling error.", doc.Code(string(data.NotExercised)), doc.Code(string(data.Unknown))),
	}
	var last string
	for _, v := range all {
		worst, best := v.of(data.WorstCase), v.of(data.BestCase)
		if len(worst) == 0 || len(best) == 0 {
			continue
		}
		if r.isHeadline(v.Estimate) {
			p.say(doc.Fill("However the excluded runs are counted, the effect of {}{} lies between {} and {} points, a range that {}.",
				doc.Code(v.Contrast), r.under(v.Set), signed(worst[0].Effect), signed(best[0].Effect), holds(worst[0].Effect, best[0].Effect)))
		}
		addEstimate(&t, &last, v.Estimate, row(nil,
			share(v.Treatment.Exercised(), v.Treatment.Scored()), share(v.Control.Exercised(), v.Control.Scored()), signed(v.Effect),
			v.effect(data.ExcludedObeyed), v.effect(data.ExcludedViolated), v.effect(data.WorstCase), v.effect(data.BestCase))...)
	}
	p.table(t)
}

// probe defines the unit that the bootstrap resamples.
func (r *report) probe() doc.Text {
	clusters := r.Plan.Analysis.Clusters
	return when(len(clusters) > 0, doc.Fill("A probe, or cluster, is the runs of one {}.", r.nouns(clusters)))
}

func (r *report) bounds(p *page) {
	t := doc.Table{
		Caption: doc.Plain("Bounds that stand in for a collapsed interval."),
		Columns: columns([]string{"Contrast", "Verdicts"}, "Clusters", "Effect", "These probes: "+r.interval(), "Other probes that could differ"),
	}
	var last string
	for _, e := range r.estimates(func(e data.Estimate) bool { return e.NewcombeLow.Known }) {
		addEstimate(&t, &last, e, row(nil, count(e.Clusters), signed(e.Effect), effects(e.NewcombeLow.Value, e.NewcombeHigh.Value),
			when(e.OtherProbes.Known, "up to "+percent(e.OtherProbes.Value)))...)
	}
	p.say(when(len(t.Rows) > 0, prose(
		doc.Plain("When every cluster shows the same effect, every resample does too, and the interval shrinks to a point. That is not evidence that the effect is exact, or that the arms are equal."),
		r.probe(), doc.Plain("For the probes that were run, the table gives a pooled Newcombe interval in percentage points."),
		when(r.anyEstimate(func(e data.Estimate) bool { return e.OtherProbes.Known }),
			doc.Fill("For other probes, it gives a one-sided {} bound on the share in which the arms could still differ.", r.level())),
	)))
	p.table(t)
}

func (r *report) coverage(p *page) {
	t := doc.Table{
		Caption: doc.Fill("How often a {} bootstrap interval held the true effect in simulation.", r.level()),
		Columns: columns([]string{"Contrast", "Verdicts"}, "Clusters resampled", "With both arms exercised", "Coverage"),
	}
	var last string
	simulated := r.estimates(func(e data.Estimate) bool { return e.Coverage.Known })
	if len(simulated) == 0 {
		return
	}
	lowest := slices.MinFunc(simulated, func(a, b data.Estimate) int { return cmp.Compare(a.Coverage.Value, b.Coverage.Value) })
	for _, e := range simulated {
		if r.isHeadline(e) {
			p.say(doc.Fill("In simulation, intervals like that of {}{} held the true effect {} of the time, against the nominal {}.",
				doc.Code(e.Contrast), r.under(e.Set), percent(e.Coverage.Value), r.level()),
				when(lowest != e, doc.Fill("The lowest coverage is {}, for {}{}.", percent(lowest.Coverage.Value), doc.Code(lowest.Contrast), r.under(lowest.Set))))
		}
		addEstimate(&t, &last, e, row(nil, count(e.Resampled), count(e.Clusters), percent(e.Coverage.Value))...)
	}
	p.table(t)
}
