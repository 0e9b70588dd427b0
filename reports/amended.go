package reports

import (
	"slices"
	"strings"

	"github.com/heed/heed/data"
	"github.com/heed/heed/reports/internal/doc"
)

// A version is one of a registered study's two analyses. Its report has that
// analysis's plan and estimates alone, so that its sentences use its own labels,
// level and alpha.
type version struct {
	data.Version
	*report
}

// A pair is one contrast in the registered analysis and in the amended one.
// A side is nil where that analysis has no estimate of it.
type pair struct {
	data.Contrast
	registered, amended *result
}

func (r *report) version(name data.VersionName, plan *data.Plan) *version {
	i := slices.IndexFunc(r.Amendments.Versions, func(v data.Version) bool { return v.Name == name })
	if i < 0 {
		return nil
	}
	v := &version{r.Amendments.Versions[i], &report{Study: Study{Plan: plan}, sets: r.sets}}
	for _, e := range r.Amendments.Estimates {
		if e.Version == name {
			v.Findings.Estimates = append(v.Findings.Estimates, e.Estimate)
		}
	}
	// A caveat carries over only with the estimate that it was found in, unless it comes of the design.
	for _, c := range r.Findings.Caveats {
		if c.Code == "selected_control" {
			c.Set = ""
		} else if !v.anyEstimate(func(e data.Estimate) bool { return bears(c, e) && slices.Contains(r.Findings.Estimates, e) }) {
			continue
		}
		v.Findings.Caveats = append(v.Findings.Caveats, c)
	}
	v.rank()
	return v
}

// pairUp sets the two analyses side by side, the registered one's contrasts first.
func (r *report) pairUp() {
	plan := r.Plan
	if r.Registration != nil {
		plan = r.Registration.Design.Plan
	}
	r.original, r.amended = r.version(data.Registered, plan), r.version(data.Amended, r.Plan)
	if r.original == nil || r.amended == nil {
		return
	}
	for i, res := range r.original.results {
		r.pairs = append(r.pairs, pair{Contrast: res.Contrast, registered: &r.original.results[i]})
	}
	for i, res := range r.amended.results {
		j := slices.IndexFunc(r.pairs, func(p pair) bool { return p.ID == res.ID })
		if j < 0 {
			j, r.pairs = len(r.pairs), append(r.pairs, pair{Contrast: res.Contrast})
		}
		r.pairs[j].amended = &r.amended.results[i]
	}
}

// departed reports whether there is an amended analysis to tell from the registered one.
func (r *report) departed() bool {
	return len(r.Deviations)+len(r.Drift) > 0 ||
		r.original != nil && (r.original.Set != r.amended.Set || !slices.Equal(r.original.Findings.Estimates, r.amended.Findings.Estimates))
}

// amendedLabel never lets an undeclared change pass for a declared one.
func (r *report) amendedLabel() string {
	return "Amended analysis" + when(len(r.Drift) > 0, ", with undeclared changes") + "."
}

// lead gives the main contrast as paragraphs: registered, then amended.
func (r *report) lead() []doc.Text {
	if len(r.pairs) == 0 {
		if len(r.results) == 0 {
			return nil
		}
		main := r.results[0]
		return []doc.Text{prose(r.finding(main), r.earliest(main), r.marked(main))}
	}
	main := r.pairs[0]
	registered := doc.Plain("No contrast of the registered plan could be estimated.")
	if res := main.registered; res != nil {
		registered = prose(r.original.finding(*res), r.original.marked(*res))
	}
	paragraphs := []doc.Text{prose(doc.Strong("Registered analysis."), registered)}
	if !r.departed() {
		return paragraphs
	}
	amended := doc.Plain("It has no estimate of this contrast.")
	switch res := main.amended; {
	case r.agrees(main):
		amended = prose(doc.Plain("It gives the same estimate."), r.amended.marked(*res))
	case res != nil:
		amended = prose(r.amended.finding(*res), r.amended.marked(*res), main.conclusion())
	}
	return append(paragraphs, prose(doc.Strong(r.amendedLabel()), amended))
}

// agrees reports whether both analyses say the same of a contrast.
func (r *report) agrees(p pair) bool {
	if p.registered == nil || p.amended == nil {
		return false
	}
	a, b := p.registered.latest(), p.amended.latest()
	return a.Treatment == b.Treatment && a.Control == b.Control &&
		r.original.claim(p.registered.Contrast, a).String() == r.amended.claim(p.amended.Contrast, b).String()
}

func (p pair) reversed() bool {
	return p.registered != nil && p.amended != nil && reverses(p.registered.latest(), p.amended.latest())
}

func (p pair) conclusion() doc.Text { return when(p.reversed(), doc.Strong("The conclusion changes.")) }

// both gives a contrast other than the main one, as an item of the summary.
func (r *report) both(p pair) doc.Text {
	say := func(v *version, res *result) doc.Text {
		return prose(v.claim(res.Contrast, res.latest()), v.riders(res.latest()))
	}
	name := r.contrastName(p.Contrast)
	switch {
	case p.registered == nil:
		return doc.Fill("{}, in the amended analysis only: {}", name, say(r.amended, p.amended))
	case !r.departed():
		return doc.Fill("{}: {}", name, say(r.original, p.registered))
	}
	amended := doc.Plain("The amended analysis has no estimate of it.")
	if r.agrees(p) {
		amended = doc.Plain("The amended analysis gives the same estimate.")
	} else if p.amended != nil {
		amended = prose(doc.Fill("Amended: {}", say(r.amended, p.amended)), p.conclusion())
	}
	return prose(doc.Fill("{}, registered: {}", name, say(r.original, p.registered)), amended)
}

// besideTable has a row a contrast, with the amended analysis to the right of the registered one.
func (r *report) besideTable(p *page) {
	side := func(v *version, res *result) []string {
		if res == nil {
			return []string{unknown, unknown, unknown}
		}
		e := res.latest()
		return []string{signed(e.Effect), effects(e.Low, e.High) + when(collapsed(e), "†"), adjustedP(e, v.Plan.Analysis.Alpha) + when(e.Significant, " *")}
	}
	t := doc.Table{
		Caption: doc.Fill("The registered analysis{}. Effects are in percentage points.", when(r.departed(), ", and the amended one beside it")),
		Columns: columns([]string{"Contrast"}, "Registered effect", r.original.interval(), "Holm p", "Amended effect", r.amended.interval(), "Holm p"),
	}
	t.Columns = append(t.Columns, doc.Column{Title: "Conclusion"})
	for _, pair := range r.pairs {
		amended := make([]string, 4)
		if r.departed() {
			amended = append(side(r.amended, pair.amended), when(pair.reversed(), "changes"))
		}
		t.Rows = append(t.Rows, row([]doc.Text{r.contrastName(pair.Contrast)}, append(side(r.original, pair.registered), amended...)...))
	}
	t.Footnote = prose(r.starKey(), when(r.original.anyEstimate(collapsed) || r.amended.anyEstimate(collapsed), doc.Plain("† "+collapsedKey)))
	p.table(t)
}

func (r *report) starKey() doc.Text {
	was, is := r.original.Plan.Analysis.Alpha, r.Plan.Analysis.Alpha
	return doc.Fill("* marks those significant at {}{}.", setting(was), when(was != is, " (amended: "+setting(is)+")"))
}

// basis says which verdicts and runs an analysis rests on.
func (r *report) basis(v *version) doc.Text {
	if v.Set == "" {
		return nil
	}
	others := where(v.Findings.Estimates, func(e data.Estimate) bool { return e.Set != v.Set })
	saved := slices.IndexFunc(r.Counts.Saved, func(s data.VerdictSet) bool { return s.Name == v.Set && s.Deviation > 0 })
	t := prose(
		doc.Fill("The {} analysis uses the {} verdicts{}.", v.Name, doc.Code(v.Set),
			when(len(others) > 0, doc.Fill(" (and others for {}, which those do not cover)", names(each(others, func(e data.Estimate) string { return e.Contrast }))))),
		when(v.LeftOut > 0, doc.Fill("It leaves out {} that only other versions of the plan cover.", quantity(v.LeftOut, "run"))),
		when(v.Unscored > 0, doc.Fill("That set has no verdict for {} of the experiment.", quantity(v.Unscored, "completed run"))),
	)
	if v.Name == data.Registered && saved >= 0 {
		t = prose(t, doc.Fill("No set is earlier, but this one was saved after deviation {} and may reflect it.", r.Counts.Saved[saved].Deviation))
	}
	return t
}

func (r *report) bases() doc.Text {
	return prose(r.basis(r.original), when(r.departed(), r.basis(r.amended)))
}

func (r *report) terminalPairs() terminalTable {
	sameLevel := r.original.level() == r.amended.level()
	t := terminalTable{head: []string{"contrast", "analysis", "effect", strings.TrimSpace(when(sameLevel, r.level()) + " interval"), "p", "exact p", "Holm p", ""}}
	for _, p := range r.pairs {
		name := r.contrastName(p.Contrast).String()
		if p.registered != nil {
			t.rows, name = append(t.rows, r.original.terminalRow(name, string(data.Registered), p.registered.latest())), ""
		}
		if p.amended != nil && r.departed() {
			t.rows = append(t.rows, r.amended.terminalRow(name, string(data.Amended), p.amended.latest()))
		}
	}
	t.footnote = prose(doc.Plain(inPoints), r.starKey(),
		when(!sameLevel, doc.Fill("Intervals are at {} (amended: {}).", r.original.level(), r.level())),
		when(r.original.anyEstimate(collapsed) || r.amended.anyEstimate(collapsed), doc.Plain(collapses)), r.bases())
	return t
}
