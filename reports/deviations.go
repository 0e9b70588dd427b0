package reports

import (
	"strconv"

	"github.com/heed/heed/reports/internal/doc"
)

const deviationsTitle = "Deviations"

func (r *report) deviations(p *page) {
	for _, d := range r.Deviations {
		p.say(
			doc.Strong("Deviation "+strconv.Itoa(d.Number)+"."), sentence(d.Change),
			when(d.Reason != "", prose(doc.Strong("Why:"), sentence(d.Reason))),
			when(d.Set != "", doc.Fill("It produced the {} verdicts.", doc.Code(d.Set))),
			when(len(d.Phases) > 0, doc.Fill("It concerns {} {}.", agree(len(d.Phases), "phase", "phases"), names(d.Phases))),
		)
	}
}
