package reports

import (
	"cmp"
	"slices"

	"github.com/heed/heed/data"
	"github.com/heed/heed/reports/internal/doc"
)

func (r *report) addedLater(metric string) bool {
	return r.Registration != nil && !slices.Contains(r.Registration.Design.Plan.Analysis.Metrics, metric)
}

func (r *report) metrics(p *page) {
	for _, m := range data.Metrics() {
		rows := where(r.Findings.Measures, func(row data.Measure) bool { return row.Metric == m.Name })
		p.table(doc.Table{
			Caption: doc.Fill("{}{}: the share of {}, with Wilson intervals.", doc.Code(m.Name), when(r.addedLater(m.Name), " (added after registration)"), m.Meaning),
			Columns: columns([]string{"Phase", capital(r.armLabel()), "Verdicts"}, "Runs", "Share", r.interval()),
			Rows: each(rows, func(m data.Measure) []doc.Text {
				return row([]doc.Text{doc.Code(m.Phase), doc.Code(cmp.Or(m.Arm, noLevel)), doc.Code(m.Set)},
					count(m.Count)+"/"+count(m.Of), share(m.Count, m.Of), points(m.Low)+" to "+points(m.High))
			}),
		})
	}
}
