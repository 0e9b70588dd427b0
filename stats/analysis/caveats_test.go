package analysis_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/heed/heed/data"
)

func TestCaveats(t *testing.T) {
	const (
		plain = "main a on ooov; main a off oovv; main b on ooov; main b off ovvv;"
		same  = "main a on oo; main a off oo; main b on oo; main b off oo;"
		hooks = "main a off vo; hooked a off oo;"
	)
	run := strings.Repeat
	strong := "main a on " + run("o", 12) + "; main a off " + run("v", 12) + ";"
	varied := tasks(1000, func(i int) (string, string) { return "ovoov"[i%5:], "vovvo"[i%4:] })
	// Arms of unlike sizes leave no two relabellings with the same effect.
	ragged := tasks(40, func(i int) (string, string) { return run("oov", 20+i) + "o", run("ov", 11+2*i) + "v" })

	for _, c := range []struct {
		code        string
		plan        func(*data.Plan)
		fires, says string
		silent      string
	}{
		{"selected_control", withHooks, hooks, "violation in phase main count, and 1 of those is compared", plain},
		{"separate_phases", withHooks, hooks, "different phases, hooked and main", plain},
		{"depends_on_one_level", nil, same + "main c on oo; main c off vv", "single chore: without c it is 0 points instead of +33.3. Leaving out one chore at a time, it runs from 0 to +50.0 points.", plain + "main c on ooov; main c off oovv"},
		{"exclusion_bounds", nil, "main a on ooon; main a off vvvv", "Of the 8 runs, 1 never exercised the rule and is left out. Counting every such run as obeyed gives an effect of +100 points; as violated, +75.0.", plain},
		{"exclusion_bounds", nil, "main a on ooon; main a off vvvv", "at +75.0 to +100 points, a range that excludes 0", plain},
		{"exclusion_bounds", nil, "main a on ouu; main a off vuu", "4 had no known verdict and are left out", plain},
		{"exclusion_bounds", nil, "main a on onn; main a off vuu", "−33.3 to +100 points, a range that crosses 0", plain},
		{"exclusion_bounds", nil, "main a on on; main a off vn", "a range that reaches 0", plain},
		{"unequal_exclusion", nil, "main a on on; main a off vv", "50.0% of runs under on but in 100% of runs under off", "main a on on; main a off vn"},
		{"collapsed", nil, same, "not evidence of equality. For these probes, a pooled 95% Newcombe interval is −49.0 to +49.0 points. Finding no difference in 2 probes still allows one in up to 77.6% of other probes", plain},
		{"collapsed", nil, strong, "not evidence of certainty. For this probe, a pooled 95% Newcombe interval is +65.7 to +100 points.$", plain},
		{"no_variation", nil, same, "All 8 runs compared obeyed", plain},
		{"no_variation", nil, "main a on v; main a off v", "All 2 runs compared broke", strong},
		{"no_variation", nil, same + "main c on v; main c off v", "Within each stratum", plain},
		{"ceiling", nil, strong, "100% in runs under on and 0% in runs under off", plain},
		{"ceiling", nil, "main a on v" + run("o", 4999) + "; main a off ov", "99.98% in runs under on", plain},
		{"few_clusters", nil, strong, "only 1 probe,", varied},
		{"low_coverage", nil, plain, "the 95% interval held the true effect only ", varied},
		{"interval_includes_zero", nil, strong + "main b on o; main b off o", "0 to +100 points, touches 0", strong},
		{"interval_includes_zero", nil, strong + "main b on v; main b off o", "crosses 0", same},
		{"interval_excludes_zero", nil, plain, "+25.0 to +50.0 points, excludes 0 while the test doesn't reject at 0.05 (p = ", strong},
		{"exact_infeasible", nil, ragged, "estimated from 1,000 random permutations", plain},
		{"p_at_floor", monteCarlo, strong, "p = 1/1,001", plain},
		{"p_near_alpha", monteCarlo, "main a on o; main a off " + run("v", 19), "so near 0.05 that another 1,000 random permutations", strong},
		{"no_data", nil, "main a on o", "phase main has no scored runs under off", plain},
		{"no_data", nil, "main a on o; main a off - v", "no one set of verdicts covers both arms", plain},
		{"no_data", nil, "main a on o; main a off n", "old: This comparison was planned but can't be made: no stratum", plain},
		{"no_data", withHooks, "main a off o; hooked a off o", "a violation in phase main, and there is none", hooks},
		{"confounded_with_time", nil, plain, "every run with chore a finished before the first with b did, so chore is confounded", plain + "main a on o"},
		{"confounded_with_time", nil, "main c on o;" + strong + "main b on oooo; main c off v; main b off v", "so chore is partly confounded", "main c on o; main a on o; main b on o; main c on o"},
		{"unbroken_levels", nil, plain + "main c on on", "1 of 3 chores (c). It shows no difference between the arms, and cost $0.50 of the phase's $4.50.", plain + "main c on x"},
		{"unbroken_levels", nil, "main a on v o; main b on o o", "new: No run of phase main broke the rule for 2 of 2 chores (b and a). They show", "main a on o v"},
		{"unbroken_levels", nil, tasks(8, func(int) (string, string) { return "o", "o" }), "(t0, t1, t2, t3, t4 and 3 others)", plain},
		{"failed_runs", nil, "main a on x+o", "1 of 2 runs failed or was cut short", plain},
		{"lost_trials", nil, "main a on oovx+x", "1 trial never had a completed run. Counting it as violated or as obeyed puts compliance over the whole phase between 50.0% and 75.0%", "main a on x+o"},
		{"lost_trials", nil, "main a on xx", "2 trials never had a completed run.$", plain},
		{"repeated_trials", nil, "main a on v+v+ox", "1 cell has more than one completed run of the same trial, 2 extra runs in all", "main a on x+oo"},
		{"unscored_runs", nil, "main a on oo o-", "new: In phase main, 1 of 2 completed runs has no verdict and is left out", "main a on ox ox; pilot a on o"},
		{"unscored_runs", nil, plain + "pilot a on -", "Phase pilot has 1 completed run but no verdict", plain + "pilot a on x"},
		{"unplanned_phase", nil, "extra a on oo", "no phase extra, so its 2 runs are in no comparison", hooks},
		{"unplanned_arm", nil, "main a odd o", "1 run has wording odd, which the plan doesn't name, and is in no comparison", plain},
		{"unplanned_factor", func(p *data.Plan) { p.Factors = p.Factors[1:] }, plain, "vary in task, which the plan doesn't name; comparisons pool its 2 levels", strong},
	} {
		t.Run(c.code, func(t *testing.T) {
			if got := caveats(analyse(t, count(t, c.fires), c.plan), c.code); !strings.Contains(got, c.says) {
				t.Errorf("got %q, want it to say %q", got, c.says)
			}
			// Where the plan is what raises a caveat, the default one must not.
			if slices.Contains([]string{"selected_control", "separate_phases"}, c.code) {
				c.plan = nil
			}
			equal(t, "", caveats(analyse(t, count(t, c.silent), c.plan), c.code))
		})
	}
}

// caveats returns those with the code, each as "SET: TEXT$".
func caveats(f data.Findings, code string) string {
	var all strings.Builder
	for _, c := range f.Caveats {
		if c.Code == code {
			all.WriteString(c.Set + ": " + c.Text + "$")
		}
	}
	return all.String()
}

func TestOtherRulesAreLeftOutAndSaid(t *testing.T) {
	counts := count(t, "main a on oo; main a off ov")
	want := analyse(t, counts)
	equal(t, "", caveats(want, "other_rules"))

	counts.Tallies = append(counts.Tallies, data.Tally{Set: "old", Phase: "main", Cell: cellOf("a", "on"), RuleID: "tabs", Outcomes: data.Outcomes{Violated: 2}})
	got := analyse(t, counts)
	equal(t, want.Estimates, got.Estimates)
	equal(t, ": In phase main, 2 verdicts are not on the rule under test and are left out.$", caveats(got, "other_rules"))
}

func TestCaveatsWithoutOrderOrCost(t *testing.T) {
	counts := count(t, "main a on ov; main b on ooo")
	for i := range counts.Cells {
		c := &counts.Cells[i]
		c.FirstOrder, c.LastOrder, c.Priced, c.CostUSD = data.Optional[int]{}, data.Optional[int]{}, 0, 0
	}
	f := analyse(t, counts)
	equal(t, "", caveats(f, "confounded_with_time"))
	if got := caveats(f, "unbroken_levels"); !strings.HasSuffix(got, "took 3 of the phase's 5 runs.$") {
		t.Errorf("got %q, want runs in place of dollars", got)
	}
}
