package analysis_test

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/heed/heed/data"
	"github.com/heed/heed/stats/analysis"
)

// newPlan compares the arm "on" with "off" over tasks. Nothing in it is in
// alphabetical order, so that the plan's order can be told from any other.
func newPlan() *data.Plan {
	return &data.Plan{
		Factors: []data.Factor{
			{Name: "task", Label: "chore", Plural: "chores", Levels: []string{"b", "a", "c"}},
			{Name: "arm", Label: "wording", Plural: "wordings", Levels: []string{"on", "off", "loud"}},
		},
		Phases: []data.Phase{{Name: "pilot"}, {Name: "main"}, {Name: "hooked", Hooks: true, Reruns: "main"}},
		Analysis: data.Analysis{
			Phase: "main", Arm: "arm", Strata: []string{"task"}, Clusters: []string{"task"}, LeaveOut: "task",
			Sets: []string{"old", "new"}, Level: 0.95, Alpha: 0.05,
			PValue: data.Exact, Permutations: 1000, Resamples: 1000, Seed: 7,
			Contrasts: []data.Contrast{contrast("on", "off")},
		},
	}
}

func contrast(treatment, control string) data.Contrast {
	arm := func(level string) data.Arm {
		return data.Arm{Label: "under " + level, Phase: "main", Levels: []string{level}}
	}
	return data.Contrast{ID: treatment + "-" + control, Treatment: arm(treatment), Control: arm(control)}
}

func withHooks(p *data.Plan) {
	c := contrast("off", "off")
	c.ID, c.Treatment.Phase = "hooks", "hooked"
	p.Analysis.Contrasts = []data.Contrast{c}
}

func monteCarlo(p *data.Plan) { p.Analysis.PValue = data.MonteCarlo }

// rows reads a table whose lines, split by newlines or semicolons, are
//
//	PHASE TASK ARM OLD [NEW]
//
// with a letter a run for each set: obeyed, violated, not exercised, unknown, or
// "-" for no verdict. A capital means a hook's denial, "x" a failed run, and a
// leading "+" that the run is another attempt at the trial before. Runs finish
// in the order written and cost $0.25 each.
func rows(table string) ([]data.Summary, []data.Verdict) {
	outcomes := map[string]data.Outcome{"o": data.Obeyed, "v": data.Violated, "n": data.NotExercised, "u": data.Unknown}
	var runs []data.Summary
	var verdicts []data.Verdict
	next := map[string]int{}
	for line := range strings.Lines(strings.ReplaceAll(table, ";", "\n")) {
		f := strings.Fields(line)
		if len(f) == 0 {
			continue
		}
		trial := data.Trial{Phase: f[0], Cell: cellOf(f[1], f[2])}
		key := strings.Join(f[:3], " ")
		for i, letter := range f[3] {
			switch {
			case letter == '+':
				continue
			case i > 0 && f[3][i-1] == '+':
				trial.Attempt++
			default:
				trial.Trial, trial.Attempt = next[key], 1
				next[key]++
			}
			run := data.Summary{RunID: trial.RunID(), Trial: trial, Status: data.OK, Order: data.Some(len(runs)), CostUSD: data.Some(0.25)}
			if letter == 'x' {
				run.Status = data.Failed
			}
			if 'A' <= letter && letter <= 'Z' {
				run.HookDenials = data.Some(2)
			}
			runs = append(runs, run)
			for set, letters := range f[3:] {
				if o, ok := outcomes[strings.ToLower(letters[i:i+1])]; ok {
					verdicts = append(verdicts, data.Verdict{Set: []string{"old", "new"}[set], RunID: run.RunID, Outcome: o})
				}
			}
		}
	}
	slices.SortFunc(runs, func(a, b data.Summary) int { return a.Compare(b.Trial) })
	return runs, verdicts
}

func cellOf(task, arm string) data.Cell {
	return data.NewCell(data.Level{Factor: "task", Value: task}, data.Level{Factor: "arm", Value: arm})
}

// tasks returns a table of n tasks, the ith of which has the runs that arms gives.
func tasks(n int, arms func(i int) (on, off string)) string {
	var b strings.Builder
	for i := range n {
		on, off := arms(i)
		fmt.Fprintf(&b, "main t%d on %s; main t%[1]d off %[3]s\n", i, on, off)
	}
	return b.String()
}

// stream yields every row through one pointer, as a table's reader does.
func stream[T any](rows []T) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		var row T
		for _, row = range rows {
			if !yield(&row, nil) {
				return
			}
		}
	}
}

func count(tb testing.TB, table string) data.Counts {
	tb.Helper()
	runs, verdicts := rows(table)
	counts, err := analysis.Count(stream(runs), stream(verdicts))
	if err != nil {
		tb.Fatal(err)
	}
	return counts
}

func analyse(tb testing.TB, counts data.Counts, edits ...func(*data.Plan)) data.Findings {
	tb.Helper()
	plan := newPlan()
	for _, edit := range edits {
		if edit != nil {
			edit(plan)
		}
	}
	f, err := analysis.Analyse(tb.Context(), plan, counts)
	if err != nil {
		tb.Fatal(err)
	}
	return f
}

func equal[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// lines compares rows, each shown as a line, with the lines wanted.
func lines[T any](t *testing.T, rows []T, show func(T) string, want ...string) {
	t.Helper()
	var got []string
	for _, row := range rows {
		got = append(got, show(row))
	}
	equal(t, want, got)
}

func fraction(r data.Rate) string { return fmt.Sprintf("%d/%d", r.Obeyed, r.Exercised()) }
