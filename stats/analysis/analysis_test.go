package analysis_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/heed/heed/data"
	"github.com/heed/heed/stats"
	"github.com/heed/heed/stats/analysis"
)

func TestCompliance(t *testing.T) {
	f := analyse(t, count(t, `
		main a off ov; main a on oo -o; main b on nu; main z odd v
		extra a on o; pilot a on v`))
	lines(t, f.Compliance, func(c data.Compliance) string {
		return fmt.Sprint(c.Set, " ", c.Phase, " ", c.Grouping, " ", c.Cell, " ", fraction(c.Rate), " ", c.Compliance.Known)
	},
		"old pilot arm arm=on 0/1 true",
		"old main arm arm=on 2/2 true",
		"old main arm arm=off 1/2 true",
		"old main arm arm=odd 0/1 true",
		"old main level arm=on task=b 0/0 false",
		"old main level arm=on task=a 2/2 true",
		"old main level arm=off task=a 1/2 true",
		"old main level arm=odd task=z 0/1 true",
		"old main cell arm=on task=b 0/0 false",
		"old main cell arm=on task=a 2/2 true",
		"old main cell arm=off task=a 1/2 true",
		"old main cell arm=odd task=z 0/1 true",
		"old extra arm arm=on 1/1 true",
		"new main arm arm=on 1/1 true",
		"new main level arm=on task=a 1/1 true",
		"new main cell arm=on task=a 1/1 true",
	)
	half := f.Compliance[2]
	equal(t, "0.5 0.0945 0.9055", fmt.Sprintf("%g %.4f %.4f", half.Compliance.Value, half.Low.Value, half.High.Value))
}

func TestEstimateAndSensitivity(t *testing.T) {
	// Task a differs by 1/2 in 8 runs and b by 1 in 2; c has no control to compare.
	f := analyse(t, count(t, "main a on ooov; main a off ovvv; main b on on; main b off v; main c on o; main c off u; main d on x"))
	lines(t, f.Estimates, func(e data.Estimate) string {
		return fmt.Sprintln(fraction(e.Treatment), fraction(e.Control), e.Strata, e.Clusters, e.Resampled, e.Effect, e.Low, e.High, e.Method, e.P, e.PExact.Value, e.PError)
	}, "5/6 1/5 2 2 4 0.6 0.5 1 exact 0.257142857143 0.257142857143 0\n") // p is 18 of the 140 relabellings in each tail
	lines(t, f.Sensitivity, func(s data.Sensitivity) string {
		return fmt.Sprintf("%s %s %d %.4f", s.Variant, s.Without, s.Strata, s.Effect)
	},
		"leave_one_out b 1 0.5000", "leave_one_out a 1 1.0000", "leave_one_out c 2 0.6000", "leave_one_out d 2 0.6000",
		"excluded_obeyed  3 0.5385", "excluded_violated  3 0.5769", "worst_case  3 0.4231", "best_case  3 0.6923")
}

func TestStrataShareAClusterAndPoolOtherFactors(t *testing.T) {
	counts := count(t, "main a on oo; main a off vv; main b on ov; main b off ov; main b loud oo")
	show := func(e data.Estimate) string { return fmt.Sprint(e.Strata, e.Clusters, e.Effect) }
	lines(t, analyse(t, counts, func(p *data.Plan) { p.Analysis.Clusters = nil }).Estimates, show, "2 1 0.5")
	lines(t, analyse(t, counts, func(p *data.Plan) {
		p.Analysis.Strata, p.Analysis.Clusters, p.Analysis.LeaveOut = nil, nil, ""
		p.Analysis.Contrasts[0].Treatment.Levels = []string{"on", "loud"}
	}).Estimates, show, "1 1 0.583333333333")
}

func TestSets(t *testing.T) {
	const both, partly = "main a on o o; main a off v o", "main a on o o; main a off v"
	latest := func(p *data.Plan) { p.Analysis.Contrasts[0].LatestOnly = true }
	set := func(e data.Estimate) string { return e.Set }
	lines(t, analyse(t, count(t, both)).Estimates, set, "old", "new")
	lines(t, analyse(t, count(t, partly)).Estimates, set, "old")
	lines(t, analyse(t, count(t, both), latest).Estimates, set, "new")
	lines(t, analyse(t, count(t, partly), latest).Estimates, set, "old")
	lines(t, analyse(t, count(t, both), func(p *data.Plan) { p.Analysis.Sets = []string{"lost"} }).Estimates, set, "new", "old")
}

func TestFamilies(t *testing.T) {
	// On against off has p = 2/70.
	f := analyse(t, count(t, "main a on oooo oooo; main a off vvvv vvvv; main a loud oooo"), func(p *data.Plan) {
		add := func(id, control, hypothesis string, exploratory bool) data.Contrast {
			c := contrast("on", control)
			c.ID, c.Hypothesis, c.Exploratory = id, hypothesis, exploratory
			return c
		}
		p.Analysis.Contrasts = []data.Contrast{
			add("first", "off", "H", false), add("second", "loud", "H", false), add("extra", "off", "H", true),
			add("H", "off", "", false), add("lone", "off", "", false),
		}
	})
	lines(t, f.Estimates, func(e data.Estimate) string {
		return fmt.Sprintf("%s %s %d %.3f %t", e.Set, e.Contrast, e.Family, e.PAdjusted, e.Significant)
	},
		"old first 2 0.057 false", "old second 2 1.000 false", "old extra 1 0.029 true", "old H 1 0.029 true", "old lone 1 0.029 true",
		"new first 1 0.029 true", "new extra 1 0.029 true", "new H 1 0.029 true", "new lone 1 0.029 true")
}

func TestDrawsDependOnlyOnSeedContrastAndSet(t *testing.T) {
	counts := count(t, tasks(12, func(i int) (string, string) { return "oovov"[i%3:], "vovvo"[i%4:] })+"main t0 loud ov")
	want := analyse(t, counts, monteCarlo)

	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	equal(t, want, analyse(t, counts, monteCarlo))
	equal(t, want.Estimates, analyse(t, counts, monteCarlo, func(p *data.Plan) {
		p.Analysis.Contrasts = append([]data.Contrast{contrast("loud", "off")}, p.Analysis.Contrasts...)
	}).Estimates[1:])
	if other := analyse(t, counts, monteCarlo, func(p *data.Plan) { p.Analysis.Seed++ }); other.Estimates[0] == want.Estimates[0] {
		t.Error("another seed gave the same draws")
	}
}

func TestEnforcement(t *testing.T) {
	const before = "main a off vvo vvo; main b off vo oo; main c off v v;"
	for _, c := range []struct{ name, table, want, estimates string }{
		{"rescored", before + "hooked a off OVnx OOnx; hooked b off oo oo", "new cells 1/2 runs 3/5 before 1/3 after 2/2 evasions 0/2", "old 2 2/6,new 1 1/4,"},
		{"not rescored", before + "hooked a off OVn", "new cells 1/1 runs 3/3 before 1/3 after 1/2 evasions 1/2", "old 1 2/6,"},
		{"nothing to measure", before + "hooked b off o o", "new cells 0/1 runs 0/1 before 0/0 after 0/0 evasions 0/0", "old 1 2/6,"},
		{"no earlier phase", "hooked a off Ov; hooked b off o", "old cells 2/2 runs 3/3 before 0/0 after 2/3 evasions 0/1", ""},
		{"no verdicts", "hooked a off --", " cells 1/1 runs 2/2 before 0/0 after 0/0 evasions 0/0", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := analyse(t, count(t, c.table), withHooks)
			lines(t, f.Enforcement, func(e data.Enforcement) string {
				return fmt.Sprintf("%s cells %d/%d runs %d/%d before %s after %s evasions %d/%d", e.Set, e.CountedCells, e.Cells,
					e.CountedRuns, e.Runs, fraction(e.Before), fraction(e.After), e.After.Evasions, e.After.Blocked)
			}, c.want)
			var got strings.Builder
			for _, e := range f.Estimates {
				fmt.Fprintf(&got, "%s %d %s,", e.Set, e.Strata, fraction(e.Control))
			}
			equal(t, c.estimates, got.String())
		})
	}
}

func TestSpending(t *testing.T) {
	f := analyse(t, count(t, "main a on ox; main b on o; main b off v; pilot a on o"))
	lines(t, f.Spending, func(s data.Spending) string {
		return fmt.Sprintf("%s %s %d %d %g", s.Phase, s.Cell, s.Runs, s.Failed, s.CostUSD)
	}, "pilot  1 0 0.25", "main  4 1 1", "main task=b 2 0 0.5", "main task=a 2 1 0.5", "main arm=on 3 1 0.75", "main arm=off 1 0 0.25")
}

func withSampleSize(p *data.Plan) {
	p.SampleSize = &data.SampleSizeRule{
		Pilot: "pilot", Levels: []string{"on", "loud"}, Difference: 0.25, Power: 0.8, Comparisons: 1,
		MinCompliance: 0.55, MaxCompliance: 0.95, MaxICC: 0.1, MinExercised: 0.3,
	}
}

func TestSampleSize(t *testing.T) {
	f := analyse(t, count(t, "pilot a on oo vv; pilot a loud oo; pilot b on ovnn; pilot b loud ov; pilot a off vvvv"), withSampleSize)
	// n = (1.95996 + 0.84162)^2 (3/16 + 1/4) * 16, and the mean squares are 1/2 and 1/6.
	lines(t, f.SampleSize, func(s data.SampleSize) string {
		return fmt.Sprintf("%s %d/%d p %g %g n %.2f icc %.3f %g cells %d effect %.2f share %g trials %d",
			s.Set, s.Obeyed, s.Exercised, s.P1, s.P2, s.N, s.RawICC, s.ICC, s.CellsPerArm, s.DesignEffect, s.Share, s.Trials)
	}, "old 6/8 p 0.75 0.5 n 54.94 icc 0.333 0.1 cells 2 effect 3.65 share 0.8 trials 126")

	for _, table := range []string{"main a on o", "pilot a off o", "pilot a on n", "pilot a on -"} {
		equal(t, nil, analyse(t, count(t, table), withSampleSize).SampleSize)
	}
}

func TestNoRuns(t *testing.T) {
	equal(t, data.Findings{}, analyse(t, count(t, ""), withSampleSize))
}

func TestAnalyseRefuses(t *testing.T) {
	counts := count(t, "main a on o; main a off v")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := analysis.Analyse(ctx, newPlan(), counts); !errors.Is(err, context.Canceled) {
		t.Errorf("when cancelled: got %v", err)
	}
	counts.Cells = counts.Cells[1:]
	if _, err := analysis.Analyse(t.Context(), newPlan(), counts); err == nil || !strings.Contains(err.Error(), "arm=off task=a, which has no runs") {
		t.Errorf("with a tally for no cell: got %v", err)
	}
}

func TestRaggedStudiesGiveRoundedNumbers(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	pick := func(options ...string) string { return options[r.IntN(len(options))] }
	for range 200 {
		var table string
		for range r.IntN(30) {
			table += fmt.Sprintln(pick("main", "main", "main", "pilot", "hooked", "extra"), pick("a", "b", "z"), pick("on", "off", "off", "odd"),
				pick("oo", "ov", "vn", "Vx", "u-", "xx"), pick("", "oo", "vn"))
		}
		f := analyse(t, count(t, table), withSampleSize, []func(*data.Plan){nil, withHooks, monteCarlo}[r.IntN(3)])
		// JSON has no NaN or infinity, and fmt marks a bad verb with "%!".
		if text, err := json.Marshal(f); err != nil || strings.Contains(string(text), "%!") || strings.Contains(string(text), "NaN") {
			t.Fatalf("%s\ngave %s, %v", table, text, err)
		}
		checkRounded(t, reflect.ValueOf(f))
	}
}

func checkRounded(t *testing.T, v reflect.Value) {
	switch v.Kind() {
	case reflect.Float64:
		if x := v.Float(); x != stats.Round(x) {
			t.Fatalf("%v is not rounded", x)
		}
	case reflect.Slice:
		for _, item := range v.Seq2() {
			checkRounded(t, item)
		}
	case reflect.Struct:
		for _, field := range v.Fields() {
			checkRounded(t, field)
		}
	}
}
