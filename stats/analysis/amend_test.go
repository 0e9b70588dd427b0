package analysis_test

import (
	"fmt"
	"iter"
	"slices"
	"testing"

	"github.com/heed/heed/data"
	"github.com/heed/heed/stats/analysis"
)

// history registers newPlan after the first edit, and records a deviation for each of the others.
func history(t *testing.T, table string, edits ...func(*data.Plan)) analysis.History {
	t.Helper()
	var h analysis.History
	for n := range edits {
		h.Plan = newPlan()
		for _, edit := range edits[:n+1] {
			edit(h.Plan)
		}
		if n == 0 {
			h.Registration = &data.Registration{Digest: "r", Design: data.Design{Plan: h.Plan}}
		} else {
			h.Deviations = append(h.Deviations, data.Deviation{Number: n, Digest: "d", Design: &data.Design{Plan: h.Plan}})
		}
	}
	h.Plan = analysis.Marked(h.Plan, h.Registration)
	runs, verdicts := rows(table)
	for i := range runs {
		if runs[i].Phase != "pilot" {
			runs[i].Registration = "r"
		}
	}
	slices.SortFunc(verdicts, data.Verdict.Compare)
	h.Runs, h.Counts = stream(runs), count(t, table)
	h.Verdicts = func(set string) iter.Seq2[*data.Verdict, error] {
		return stream(slices.DeleteFunc(slices.Clone(verdicts), func(v data.Verdict) bool { return v.Set != set }))
	}
	h.Findings = analyse(t, h.Counts, func(p *data.Plan) { *p = *h.Plan })
	return h
}

func amend(t *testing.T, h analysis.History) data.Amendments {
	t.Helper()
	a, err := analysis.Amend(t.Context(), h)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func unchanged(*data.Plan) {}

func trials(n int) func(*data.Plan) { return func(p *data.Plan) { p.Phases[1].Trials = n } }

func showVersion(e data.VersionEstimate) string {
	return fmt.Sprintf("%s %s %s %s %s family %d", e.Version, e.Contrast, e.Set, fraction(e.Treatment), fraction(e.Control), e.Family)
}

func TestVersionsKeepTheRunsThatTheyCover(t *testing.T) {
	const table = "pilot a on o; main a on oovvv; main a off vvvvv; main b on oo; main b off oo"
	for _, tt := range []struct {
		name      string
		edits     []func(*data.Plan)
		estimates []string
		runs      []data.DeviationRuns
	}{
		{
			"a run outside every version stays",
			[]func(*data.Plan){trials(2)},
			[]string{"registered on-off old 4/7 2/7 family 1", "amended on-off old 4/7 2/7 family 1"},
			nil,
		},
		{
			"more trials",
			[]func(*data.Plan){trials(2), trials(4)},
			[]string{"registered on-off old 4/5 2/5 family 1", "amended on-off old 4/7 2/7 family 1"},
			[]data.DeviationRuns{{Deviation: 1, Phase: "main", Added: 4}},
		},
		{
			"a level dropped",
			[]func(*data.Plan){unchanged, func(p *data.Plan) { p.Factors[0].Levels = []string{"a"} }},
			[]string{"registered on-off old 4/7 2/7 family 1", "amended on-off old 2/5 0/5 family 1"},
			[]data.DeviationRuns{{Deviation: 1, Phase: "main", LeftOut: 4}},
		},
		{
			"a phase widened",
			[]func(*data.Plan){
				func(p *data.Plan) { p.Phases[1].Only = data.Levels{"task": {"b"}} }, func(p *data.Plan) { p.Phases[1].Only = nil },
			},
			[]string{"registered on-off old 2/2 2/2 family 1", "amended on-off old 4/7 2/7 family 1"},
			[]data.DeviationRuns{{Deviation: 1, Phase: "main", Added: 10}},
		},
	} {
		t.Run(tt.name, func(t *testing.T) {
			a := amend(t, history(t, table, tt.edits...))
			lines(t, a.Estimates, showVersion, tt.estimates...)
			equal(t, tt.runs, a.Runs)
			equal(t, []int{15, 1}, []int{a.Versions[0].Runs + a.Versions[0].LeftOut, a.Versions[0].Early})
		})
	}
}

func TestFlipsAreCountedRunByRunUnderTheDeviationThatCausedThem(t *testing.T) {
	h := history(t, "pilot a on oo v-; main a on ov vo; main a off vvx vvx", unchanged, unchanged, trials(9))
	h.Deviations[0].Changes = []data.Change{{Path: "rules[x].checker.pattern"}}
	h.Counts.Saved = []data.VerdictSet{{Name: "new", Number: 1, Deviation: 2}}
	a := amend(t, h)
	equal(t, []data.DeviationRuns{{Deviation: 1, Phase: "pilot", Flipped: 1}, {Deviation: 1, Phase: "main", Flipped: 2}}, a.Runs)
	equal(t, []data.DeviationEffect{{Deviation: 1, Computed: true, FromSet: "old", ToSet: "new"}, {Deviation: 2, Computed: true, FromSet: "new", ToSet: "new"}}, a.Effects)
}

func TestTheRegisteredAnalysisIsThatOfTheRegisteredPlan(t *testing.T) {
	const table = "main a on oooov ooooo; main a off vvvvo vvvoo; main b on ooo ooo; main b off vvo vvv; main a loud ov ov"
	h := history(t, table, monteCarlo, func(p *data.Plan) {
		p.Analysis.Seed, p.Analysis.Alpha, p.Analysis.Sets = 8, 0.001, []string{"new", "old"}
	})
	a := amend(t, h)
	equal(t, analyse(t, h.Counts, monteCarlo).Estimates[0], a.Estimates[0].Estimate)
	equal(t, h.Findings.Estimates[1], a.Estimates[1].Estimate)
	equal(t, true, a.Moves[0].Before.Reverses(a.Moves[0].After))
}

func TestSharedEstimatesAreNotComputedAgain(t *testing.T) {
	h := history(t, "main a on ooov; main a off vvvo", unchanged, trials(9))
	h.Findings.Estimates[0].Low = -7
	a := amend(t, h)
	equal(t, []float64{-7, -7}, []float64{a.Estimates[0].Low, a.Estimates[1].Low})
}

func TestWhatIsAddedLaterIsExploratory(t *testing.T) {
	h := history(t, "main a on oooo; main a off vvvv; main a loud ovov; extra a on o",
		func(p *data.Plan) { p.Analysis.Contrasts[0].Hypothesis = "H" },
		func(p *data.Plan) {
			c := contrast("loud", "off")
			c.Hypothesis = "H"
			p.Analysis.Contrasts, p.Phases = append(p.Analysis.Contrasts, c), append(p.Phases, data.Phase{Name: "extra"})
		})
	equal(t, []bool{false, true, false, true}, []bool{
		h.Plan.Analysis.Contrasts[0].Exploratory, h.Plan.Analysis.Contrasts[1].Exploratory, h.Plan.Phases[1].Exploratory, h.Plan.Phases[3].Exploratory,
	})
	a := amend(t, h)
	lines(t, a.Estimates, showVersion, "registered on-off old 4/4 0/4 family 1", "amended on-off old 4/4 0/4 family 1", "amended loud-off old 2/4 0/4 family 1")
	equal(t, []data.DeviationRuns{{Deviation: 1, Phase: "extra", Added: 1}}, a.Runs)
}

func TestProseDeviations(t *testing.T) {
	h := history(t, "pilot a on oo oo; main a on oo oo; main a off vv vo; main b off o o; hooked a off ooo ooo; hooked b off o o",
		func(p *data.Plan) {
			withHooks(p)
			p.Phases[2].Exploratory, p.Analysis.Contrasts[0].Exploratory = true, true
		})
	h.Registration, h.Deviations = nil, []data.Deviation{
		{Number: 1}, {Number: 2, Set: "new"}, {Number: 3, Phases: []string{"pilot", "hooked"}}, {Number: 4, Phases: []string{"hooked"}}, {Number: 5, Set: "lost"},
	}
	a := amend(t, h)
	lines(t, a.Effects, func(e data.DeviationEffect) string { return fmt.Sprint(e.Computed) }, "false", "true", "true", "true", "false")
	equal(t, []data.DeviationRuns{
		{Deviation: 2, Phase: "main", Flipped: 1},
		{Deviation: 3, Phase: "pilot", LeftOut: 2},
		{Deviation: 3, Phase: "hooked", Added: 4},
		{Deviation: 4, Phase: "hooked", LeftOut: 1},
	}, a.Runs)
	lines(t, a.Moves, func(m data.DeviationMove) string { return fmt.Sprint(m.Deviation, m.Before.Estimated, m.After.Effect) }, "3 false 0.5")
}
