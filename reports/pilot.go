package reports

import (
	"github.com/heed/heed/data"
	"github.com/heed/heed/reports/internal/doc"
)

func (r *report) pilot(p *page) {
	rule := r.Plan.SampleSize
	if rule == nil {
		return
	}
	if rule.Pilot != r.Plan.Analysis.Phase {
		r.armTable(p, rule.Pilot)
	}
	for _, s := range r.Findings.SampleSize {
		r.sampleSize(p, rule, s)
	}
}

func (r *report) sampleSize(p *page, rule *data.SampleSizeRule, s data.SampleSize) {
	a := r.Plan.Analysis
	planned := r.phase(a.Phase).Trials
	p.say(
		doc.Fill("The plan sizes the experiment to detect a difference of {} percentage points with {}% power, at a significance level of {}{}.",
			setting(100*rule.Difference), setting(100*rule.Power), setting(a.Alpha),
			when(rule.Comparisons > 1, " shared among "+quantity(rule.Comparisons, "comparison"))),
		doc.Fill("Worked through on the pilot{}, its rule asks for {} a cell.", r.under(s.Set), doc.Strong(quantity(s.Trials, "trial"))),
		when(planned > 0, doc.Fill("Phase {} was planned with {}.", doc.Code(a.Phase), count(planned))),
		when(s.RawICC > s.ICC, doc.Plain("The pilot's intraclass correlation was above the plan's cap, so the true power may be lower than planned.")),
	)
	pilot := data.Outcomes{Obeyed: s.Obeyed, Violated: s.Exercised - s.Obeyed}
	step := func(name string, how doc.Text, value string) []doc.Text {
		return row([]doc.Text{doc.Plain(name), how}, value)
	}
	p.table(doc.Table{
		Caption: doc.Plain("From the pilot to the number of trials."),
		Columns: columns([]string{"Step", "From"}, "Value"),
		Rows: [][]doc.Text{
			step("Compliance assumed", doc.Fill("{} in {}, kept within {}% to {}%", fraction(pilot), names(rule.Levels),
				setting(100*rule.MinCompliance), setting(100*rule.MaxCompliance)), percent(s.P1)),
			step("Compliance in the other arm", doc.Fill("{} points away", setting(100*rule.Difference)), percent(s.P2)),
			step("Independent runs an arm", doc.Plain("the two-proportion formula"), fixed(s.N, 1)),
			step("Intraclass correlation", doc.Fill("{} in the pilot, kept within 0 to {}", fixed(s.RawICC, 3), setting(rule.MaxICC)), fixed(s.ICC, 3)),
			step("Design effect", doc.Fill("that correlation, with {} an arm", quantity(s.CellsPerArm, "cell")), fixed(s.DesignEffect, 2)),
			step("Runs that exercise the rule", doc.Fill("the pilot's share, taken as at least {}%", setting(100*rule.MinExercised)), percent(s.Share)),
			step("Trials a cell", doc.Plain("runs × design effect ÷ (cells × share), rounded up"), count(s.Trials)),
		},
	})
}
