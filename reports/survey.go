package reports

import (
	"github.com/heed/heed/data"
	"github.com/heed/heed/reports/internal/chart"
	"github.com/heed/heed/reports/internal/doc"
)

func (r *report) survey(p *page) {
	if s := r.Survey; s != nil {
		p.say(r.surveyed(), doc.Plain("A rule is checkable when a program can tell from a run whether it was followed."))
		line := func(label, value, share string) []doc.Text { return row(nil, label, value, share) }
		p.table(doc.Table{
			Caption: doc.Plain("Instruction files and their rules."),
			Columns: columns([]string{"Measure"}, "Value", "Share"),
			Rows: when(s.Files > 0, [][]doc.Text{
				line("Files", count(s.Files), ""),
				line("Files with no rule", count(s.FilesWithNone), share(s.FilesWithNone, s.Files)),
				line("Files with a checkable rule", count(s.FilesCheckable), share(s.FilesCheckable, s.Files)),
				line("Rules", count(s.Rules), ""),
				line("Checkable rules", count(s.Checkable), share(s.Checkable, s.Rules)),
				line("Rules that a hook can enforce before the action", count(s.PreTool), share(s.PreTool, s.Rules)),
				line("Rules a file: median", setting(s.Median), ""),
				line("Rules a file: mean", fixed(s.Mean, 1), ""),
				line("Rules a file: 90th percentile", count(s.P90), ""),
				line("Rules a file: most", count(s.Max), ""),
			}),
		})
		r.ruleTypes(p)
	}
	if r.Source != nil && len(r.Source.Reported) > 0 {
		p.say(doc.Plain("The following is known only in total. It is shown as reported by the source, and was not recomputed."))
		p.list(each(r.Source.Reported, sentence)...)
	}
}

func (r *report) surveyed() doc.Text {
	s := r.Survey
	if s == nil {
		return nil
	}
	return prose(
		doc.Fill("The survey found {} in {} from {} {}.", quantity(s.Rules, "rule"), quantity(s.Files, "instruction file"),
			count(s.Repos), agree(s.Repos, "repository", "repositories")),
		when(s.Rules > 0, doc.Fill("{} of the rules ({}) {} checkable.", count(s.Checkable), share(s.Checkable, s.Rules), agree(s.Checkable, "is", "are"))),
	)
}

func (r *report) ruleTypes(p *page) {
	repos := r.Survey.Repos
	c := chart.Chart{
		Title: "Types of checkable rule in the survey", Bars: true,
		Axis:    chart.Axis{Title: "Repositories with a rule of the type, as a share of all " + count(repos), Unit: "%"},
		Columns: []string{"Share", "Repositories", "Rules"},
		Notes:   []string{r.credit()},
	}
	rows := each(r.SurveyTypes, func(t data.SurveyType) chart.Row {
		value := 100 * float64(t.Repos) / float64(max(repos, 1))
		c.Axis.Max = max(c.Axis.Max, value)
		return chart.Row{Label: t.Type, Value: value, Figures: []string{share(t.Repos, repos), count(t.Repos), count(t.Rules)}}
	})
	c.Groups = []chart.Group{{Rows: rows}}
	p.figure(surveyChart, c, doc.Plain("Rule types, ranked by the repositories that have one. A repository can have rules of several types."))
}
