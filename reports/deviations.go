package reports

import (
	"slices"
	"strconv"
	"strings"

	"github.com/heed/heed/data"
	"github.com/heed/heed/reports/internal/doc"
)

const (
	deviationsTitle = "Deviations"
	deviationsFile  = "DEVIATIONS.md"
)

// deviationsPage is the report's account of the deviations, to be read alone.
func (r *report) deviationsPage() doc.Document {
	var p page
	p.say(r.standing(), r.digest())
	r.deviations(&p)
	return doc.Document{
		Title: r.title(), Alert: r.alert(),
		Lead:     "heed report writes this file from the study's deviations.yaml and summaries, and overwrites any edit.",
		Sections: []doc.Section{{Title: deviationsTitle, Blocks: p.blocks}},
	}
}

func (r *report) digest() doc.Text {
	if r.Registration == nil {
		return nil
	}
	return doc.Fill("The registration's digest is {}.", doc.Code(r.Registration.Digest))
}

func (r *report) deviations(p *page) {
	for _, d := range r.Deviations {
		p.heading("Deviation " + strconv.Itoa(d.Number))
		// What heed wrote for Change is the list below, in one line.
		listed := len(d.Changes) > 0 && strings.HasPrefix(d.Change, d.Changes[0].String())
		p.say(
			when(!listed, sentence(d.Change)),
			when(d.Reason != "", prose(doc.Strong("Why:"), sentence(d.Reason))),
			when(d.Set != "", doc.Fill("It produced the {} verdicts.", doc.Code(d.Set))),
			when(len(d.Phases) > 0, doc.Fill("It concerns {} {}.", agree(len(d.Phases), "phase", "phases"), names(d.Phases))),
		)
		p.list(changes(d.Changes, maxItems, "deviations.yaml")...)
		p.say(r.outcomesBefore(d), when(d.Digest != "", doc.Fill("Its digest is {}.", doc.Code(d.Digest))))
		r.effect(p, d)
	}
}

// recorded reports whether heed noted a deviation, rather than an author in prose.
func recorded(d data.Deviation) bool { return d.Digest != "" }

// outcomesExisted is what heed noted or, for prose, what follows from its having flipped a verdict.
func (r *report) outcomesExisted(d data.Deviation) (existed, known bool) {
	if recorded(d) {
		return d.RunsBefore+d.VerdictsBefore > 0, true
	}
	existed = slices.ContainsFunc(r.effectOf(d).runs, func(row data.DeviationRuns) bool { return row.Flipped > 0 })
	return existed, existed
}

func (r *report) outcomesBefore(d data.Deviation) doc.Text {
	switch existed, known := r.outcomesExisted(d); {
	case !known:
		return doc.Plain("It was written in prose, so heed did not note whether outcomes already existed.")
	case !existed:
		return doc.Plain("No outcome existed when it was recorded.")
	case !recorded(d):
		return doc.Fill("{}, since it changed some of them.", doc.Strong("Outcomes already existed"))
	}
	return prose(doc.Strong("Outcomes already existed"),
		doc.Fill("when it was recorded: {} and {}.", quantity(d.RunsBefore, "run"), quantity(d.VerdictsBefore, "verdict")))
}

// An effect is all that was computed of one deviation.
type effect struct {
	data.DeviationEffect
	runs  []data.DeviationRuns
	moves []data.DeviationMove
}

func (r *report) effectOf(d data.Deviation) effect {
	a := r.Amendments
	e := effect{
		runs:  where(a.Runs, func(row data.DeviationRuns) bool { return row.Deviation == d.Number }),
		moves: where(a.Moves, func(row data.DeviationMove) bool { return row.Deviation == d.Number }),
	}
	if i := slices.IndexFunc(a.Effects, func(row data.DeviationEffect) bool { return row.Deviation == d.Number }); i >= 0 {
		e.DeviationEffect = a.Effects[i]
	}
	return e
}

func reversal(m data.DeviationMove) bool { return m.Before.Reverses(m.After) }

func (r *report) effect(p *page, d data.Deviation) {
	e, label := r.effectOf(d), doc.Strong("Effect:")
	switch {
	case !r.registered():
		p.say(label, doc.Plain("none can be computed, because the study has no registration to start from."))
		return
	case !e.Computed:
		p.say(label, doc.Plain("none can be computed, because it names no new verdict set and no phase whose runs it changed."))
		return
	}
	moved := where(e.moves, func(m data.DeviationMove) bool { return m.Before != m.After })
	reversed := where(moved, reversal)
	p.say(label, runsChanged(e), when(recorded(d) || d.Set != "", r.flipped(e)),
		when(len(moved) == 0 && len(e.moves) > 0 && recorded(d), doc.Plain("No estimate moved.")),
		when(len(moved) == 0 && !recorded(d), doc.Plain("No change to an estimate can be computed.")),
		when(len(moved) > 0 && len(reversed) == 0, doc.Plain("No conclusion changed.")),
		when(len(reversed) > 0, doc.Fill("The conclusion changed for {}.", series(each(reversed, func(m data.DeviationMove) doc.Text {
			return doc.Fill("{} ({})", doc.Code(m.Contrast), turn(m))
		})))),
		when(!recorded(d), doc.Plain("Only what follows from the set and phases that it names is counted.")))
	p.table(doc.Table{
		Caption: doc.Fill("The estimates that deviation {} moved, in percentage points.", d.Number),
		Columns: columns([]string{"Contrast"}, "Effect before", "Interval", "Holm p", "Effect after", "Interval", "Holm p"),
		Rows: each(moved, func(m data.DeviationMove) []doc.Text {
			return row([]doc.Text{r.contrastName(r.contrast(m.Contrast))}, append(r.gist(m.Before), r.gist(m.After)...)...)
		}),
		Footnote: doc.Plain("* marks those significant under the plan then in force."),
	})
}

func turn(m data.DeviationMove) string {
	switch {
	case !m.After.Significant:
		return "no longer significant"
	case !m.Before.Significant:
		return "now significant"
	}
	return "significant in the other direction"
}

func (r *report) gist(g data.Gist) []string {
	if !g.Estimated {
		return []string{unknown, unknown, unknown}
	}
	return []string{signed(g.Effect), usable(g.Low, g.High), flooredP(g.PAdjusted, r.Plan.Analysis.Alpha) + when(g.Significant, " *")}
}

// byPhase adds up one column of a deviation's runs, and says where they are.
func byPhase(rows []data.DeviationRuns, of func(data.DeviationRuns) int) (total int, phases doc.Text) {
	var parts []doc.Text
	for _, row := range rows {
		if n := of(row); n > 0 {
			total, parts = total+n, append(parts, doc.Fill("{} in {}", count(n), doc.Code(row.Phase)))
		}
	}
	return total, series(parts)
}

func runsChanged(e effect) doc.Text {
	added, addedTo := byPhase(e.runs, func(row data.DeviationRuns) int { return row.Added })
	left, leftFrom := byPhase(e.runs, func(row data.DeviationRuns) int { return row.LeftOut })
	return prose(
		when(added+left == 0, doc.Plain("It added no run and left none out.")),
		when(added > 0, doc.Fill("It added {}: {}.", quantity(added, "run"), addedTo)),
		when(left > 0, doc.Fill("It left out {}: {}.", quantity(left, "run"), leftFrom)),
	)
}

func (r *report) flipped(e effect) doc.Text {
	if e.FromSet == e.ToSet || e.FromSet == "" {
		return doc.Plain("No set of verdicts replaced another under it, so no stored verdict flipped.")
	}
	flips := func(row data.DeviationRuns) int { return row.Flipped }
	sets := doc.Fill("From {} to {},", doc.Code(e.FromSet), doc.Code(e.ToSet))
	total, phases := byPhase(e.runs, flips)
	if total == 0 {
		return prose(sets, doc.Plain("no verdict flipped."))
	}
	hooked := where(e.runs, func(row data.DeviationRuns) bool { return row.Flipped > 0 && r.phase(row.Phase).Hooks })
	enforcement, _ := byPhase(hooked, flips)
	return doc.Fill("{} {} flipped: {}{}.", sets, quantity(total, "verdict"), phases,
		when(len(hooked) > 1, " ("+count(enforcement)+" in enforcement)"))
}
