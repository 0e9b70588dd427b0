package reports_test

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/heed/heed/data"
	"github.com/heed/heed/reports"
	"github.com/heed/heed/stats/analysis"
)

// A story is a study of one chore, told run by run.
type story struct {
	// loud and quiet have a word a set, and a letter a run: obeyed, violated, not exercised or x for failed.
	loud, quiet string
	// registered and today change the recipe's plan. Without registered, nothing was.
	registered, today func(*data.Plan)
	deviation         *data.Deviation // its design is today's
	drift             []data.Change
	early             int // trials of each arm that came before the registration
}

func stream[T any](rows []T) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		for i := range rows {
			if !yield(&rows[i], nil) {
				return
			}
		}
	}
}

func (s story) rows() (runs []data.Summary, sets map[string][]data.Verdict) {
	outcomes := map[byte]data.Outcome{'o': data.Obeyed, 'v': data.Violated, 'n': data.NotExercised}
	sets = map[string][]data.Verdict{}
	for _, arm := range [][2]string{{"loud", s.loud}, {"quiet", s.quiet}} {
		words := strings.Fields(arm[1])
		for i := range len(strings.Split(arm[1], " ")[0]) {
			trial := data.Trial{Phase: "core", Cell: data.Cell{{Factor: "chore", Value: "mop"}, {Factor: "tone", Value: arm[0]}}, Trial: i, Attempt: 1}
			run := data.Summary{RunID: trial.RunID(), Trial: trial, Status: data.Failed}
			if i >= s.early {
				run.Registration = "sha256:abc"
			}
			for j, word := range words {
				if set := []string{"first", "second"}[j]; word[i] != 'x' {
					run.Status, sets[set] = data.OK, append(sets[set], data.Verdict{Set: set, RunID: run.RunID, Outcome: outcomes[word[i]]})
					slices.SortFunc(sets[set], data.Verdict.Compare)
				}
			}
			runs = append(runs, run)
		}
	}
	return runs, sets
}

func (s story) tell(t *testing.T) map[string]string {
	t.Helper()
	plan := func(edit func(*data.Plan)) *data.Plan {
		p := recipe{name: func(s string) string { return s }}.plan()
		if edit != nil {
			edit(p)
		}
		return p
	}
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	study := reports.Study{Standing: data.Standing{Drift: s.drift}}
	if s.registered != nil {
		study.Registration = &data.Registration{Digest: "sha256:abc", HeedVersion: "v9", Time: "2030-01-02T03:04:05Z", Design: data.Design{Plan: plan(s.registered)}}
	}
	study.Plan = analysis.Marked(plan(s.today), study.Registration)
	if d := s.deviation; d != nil {
		d.Number, d.Change, d.Reason, d.Digest, d.Design = 1, "A change", "A reason", "sha256:def", &data.Design{Plan: plan(s.today)}
		study.Deviations = []data.Deviation{*d}
	}
	runs, sets := s.rows()
	var err error
	study.Counts, err = analysis.Count(stream(runs), stream(sets["first"]), stream(sets["second"]))
	must(err)
	study.Findings, err = analysis.Analyse(t.Context(), study.Plan, study.Counts)
	must(err)
	if study.Registration != nil {
		study.Amendments, err = analysis.Amend(t.Context(), analysis.History{
			Plan: study.Plan, Registration: study.Registration, Deviations: study.Deviations, Counts: study.Counts, Findings: study.Findings,
			Runs: stream(runs), Verdicts: func(set string) iter.Seq2[*data.Verdict, error] { return stream(sets[set]) },
		})
		must(err)
	}
	files := render(t, study)
	files["terminal"] = strings.Join(strings.Fields(files["terminal"]), " ")
	return files
}

func asIs(*data.Plan) {}

func TestRegistrationSentencesFollowTheData(t *testing.T) {
	const all, none = "oooooooooo", "vvvvvvvvvv"
	for _, tt := range []struct {
		name             string
		story            story
		report, terminal []string
	}{
		{"as registered", story{loud: all, quiet: none, registered: asIs}, []string{
			"**Registered analysis.** Compliance was 100% (10 of 10)", "The analysis is as registered", "### Limits of this finding\n",
			"at 2030-01-02T03:04:05Z by heed v9, with the digest `sha256:abc`", "does not prove when", "!Amended", "!exploratory", "!before the registration", "!drift",
		}, []string{"loud-vs-quiet registered +100", "is as registered", "!amended"}},
		{
			"early runs",
			story{loud: all, quiet: none, registered: asIs, early: 3},
			[]string{"6 of the registered analysis's 20 runs entered the study before the registration", "!as registered"},
			[]string{"6 of the registered analysis's 20 runs", "!as registered"},
		},
		{"a rescore that changes the conclusion", story{
			loud: all + " " + all, quiet: none + " voooooooov", registered: asIs,
			deviation: &data.Deviation{Set: "second", RunsBefore: 20, VerdictsBefore: 20, Changes: []data.Change{{Path: "rules[a].checker", From: "x", To: "y"}}},
		}, []string{
			"**Registered analysis.** Compliance under the `first` verdicts", "**Amended analysis.** Compliance under the `second` verdicts", "**The conclusion changes.**",
			"| `loud-vs-quiet` | +100 | +100 to +100† | 0.005 \\* | +20.0 |", "| changes |", "- `rules[a].checker`: from `x` to `y`.",
			"**Outcomes already existed** when it was recorded: 20 runs and 20 verdicts.", "From `first` to `second`, 8 verdicts flipped: 8 in `core`.",
			"It added no run and left none out.", "The conclusion changed for `loud-vs-quiet` (no longer significant).", "!as registered", "!No deviation accounts",
		}, []string{"registered +100 collapsed", "* amended +20.0", "The amended analysis uses the second verdicts."}},
		{
			"a set that nothing explains",
			story{loud: all + " " + all, quiet: none + " " + none, registered: asIs},
			[]string{"**Amended analysis.** It gives the same estimate.", "No deviation accounts for the `second` verdicts.", "!as registered"},
			nil,
		},
		{"more trials", story{loud: all, quiet: none, registered: func(p *data.Plan) { p.Phases[0].Trials = 2 }, deviation: &data.Deviation{}}, []string{
			"**Registered analysis.** Compliance was 100% (2 of 2)", "**Amended analysis.** Compliance was 100% (10 of 10)", "It leaves out 16 runs",
			"No outcome existed when it was recorded.", "It added 16 runs: 16 in `core`.", "no stored verdict flipped", "(now significant)", "!even those",
		}, nil},
		{
			"fewer trials",
			story{loud: all, quiet: none, registered: asIs, today: func(p *data.Plan) { p.Phases[0].Trials = 9 }, deviation: &data.Deviation{}},
			[]string{"It left out 2 runs: 2 in `core`.", "even those that the amended analysis leaves out", "latest verdicts, over every run"},
			nil,
		},
		{
			"another level and alpha",
			story{
				loud: all, quiet: none, registered: asIs, deviation: &data.Deviation{},
				today: func(p *data.Plan) { p.Analysis.Level, p.Analysis.Alpha = 0.8, 0.2 },
			},
			[]string{"| Registered effect | 90% interval | Holm p | Amended effect | 80% interval |", "significant at 0.1 (amended: 0.2)", "No estimate moved."},
			[]string{"Intervals are at 90% (amended: 80%)."},
		},
		{"a contrast replaced", story{
			loud: all, quiet: none, registered: asIs, deviation: &data.Deviation{},
			today: func(p *data.Plan) { p.Analysis.Contrasts[0].ID = "late" },
		}, []string{
			"**Amended analysis.** It has no estimate of this contrast.", "`late` (exploratory), in the amended analysis only:", "| `loud-vs-quiet` | +100 |",
		}, []string{"late (exploratory) amended +100"}},
		{"a metric added later", story{
			loud: "oooonn", quiet: "vvvvvx", deviation: &data.Deviation{},
			registered: func(p *data.Plan) { p.Analysis.Metrics = []string{"failed_share"} },
			today:      func(p *data.Plan) { p.Analysis.Metrics = []string{"failed_share", "exercised_share"} },
		}, []string{
			"`exercised_share` (added after registration): the share", "| `core` | `loud` | `first` | 4/6 | 66.7% | 34.7 to 88.3 |",
			"`failed_share`: the share", "| `core` | `quiet` | `first` | 1/6 | 16.7% |", "!blocked_share",
		}, nil},
		{"runs that never started are not zeros", story{loud: "oooooovvxx"}, []string{
			"| 6/8 | 75.0% |", "2 more runs did not complete and are not scored", "between 60.0% and 80.0%", "This study is exploratory", "!## Registration",
		}, []string{"6/8 75.0%"}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			files := tt.story.tell(t)
			says(t, files["REPORT.md"], tt.report...)
			says(t, files["terminal"], tt.terminal...)
			if page, ok := files["DEVIATIONS.md"]; ok != (tt.story.deviation != nil) {
				t.Errorf("DEVIATIONS.md is present: %t", ok)
			} else if ok {
				says(t, page, "### Deviation 1", "A reason", "**Effect:**", "sha256:abc", "sha256:def")
			}
		})
	}
}

func TestDriftComesFirstAndNothingIsVouchedFor(t *testing.T) {
	files := story{
		loud: "oooooo", quiet: "vvvvvv", registered: asIs, today: func(p *data.Plan) { p.Analysis.Seed = 8 },
		drift: []data.Change{{Path: "analysis.seed", From: "7", To: "8"}, {Path: "<b>", To: "x"}},
	}.tell(t)
	for name, start := range map[string]string{"REPORT.md": "# Tones\n\n> **Undeclared drift.**", "terminal": "Undeclared drift."} {
		if !strings.HasPrefix(files[name], start) {
			t.Errorf("%s starts %.60q", name, files[name])
		}
	}
	says(t, files["REPORT.md"], "in 2 ways", "- `analysis.seed`: from `7` to `8`.\n- `<b>`: now `x`.\n\nDoes shouting", "**Amended analysis, with undeclared changes.**")
	says(t, files["terminal"], "- analysis.seed: from 7 to 8.")
	says(t, files["report.html"], "</h1>\n<div class=\"alert\"", "!<b>")
	for _, content := range files {
		says(t, content, "!as registered", "!confirmatory", `!"exploratory": false`, `!"as_registered": true`)
	}
}

func TestJSONHasBothAnalysesAndTheEffects(t *testing.T) {
	files := story{loud: "oooooo oooooo", quiet: "vvvvvv ooooov", registered: asIs, deviation: &data.Deviation{Set: "second", RunsBefore: 12}}.tell(t)
	type contrasts []struct{ Verdicts string }
	var got struct {
		Contrasts    contrasts
		Registration struct{ Digest string }
		Drift        []data.Change
		Registered   struct{ Contrasts contrasts } `json:"registered_analysis"`
		Amended      struct{ Contrasts contrasts } `json:"amended_analysis"`
		Deviations   []struct {
			Existed bool `json:"outcomes_existed"`
			Effect  struct {
				Flipped int  `json:"verdicts_flipped"`
				Changed bool `json:"conclusion_changed"`
			}
		}
	}
	if err := json.Unmarshal([]byte(files["report.json"]), &got); err != nil {
		t.Fatal(err)
	}
	d := got.Deviations[0]
	if !slices.Equal(got.Contrasts, contrasts{{"first"}, {"second"}}) || !slices.Equal(slices.Concat(got.Registered.Contrasts, got.Amended.Contrasts), got.Contrasts) ||
		got.Registration.Digest != "sha256:abc" || got.Drift == nil || !d.Existed || d.Effect.Flipped != 5 || !d.Effect.Changed {
		t.Errorf("got %+v", got)
	}
}
