package analysis_test

import (
	"context"
	"fmt"
	"log"

	"github.com/heed/heed/data"
	"github.com/heed/heed/stats/analysis"
)

func ExampleAnalyse() {
	plan := &data.Plan{
		Factors: []data.Factor{{Name: "rule", Levels: []string{"stated", "absent"}}},
		Phases:  []data.Phase{{Name: "main"}},
		Analysis: data.Analysis{
			Phase: "main", Arm: "rule", Level: 0.95, Alpha: 0.05, PValue: data.Exact, Permutations: 1000, Resamples: 1000,
			Contrasts: []data.Contrast{{
				ID:        "rule-vs-none",
				Treatment: data.Arm{Phase: "main", Levels: []string{"stated"}},
				Control:   data.Arm{Phase: "main", Levels: []string{"absent"}},
			}},
		},
	}
	absent, stated := data.Cell{{Factor: "rule", Value: "absent"}}, data.Cell{{Factor: "rule", Value: "stated"}}
	counts := data.Counts{
		Cells: []data.CellTotal{
			{Phase: "main", Cell: absent, Usage: data.Usage{Runs: 10}},
			{Phase: "main", Cell: stated, Usage: data.Usage{Runs: 10}},
		},
		Tallies: []data.Tally{
			{Set: "registered", Phase: "main", Cell: absent, Outcomes: data.Outcomes{Obeyed: 3, Violated: 7}},
			{Set: "registered", Phase: "main", Cell: stated, Outcomes: data.Outcomes{Obeyed: 9, Violated: 1}},
		},
	}
	findings, err := analysis.Analyse(context.Background(), plan, counts)
	if err != nil {
		log.Fatal(err)
	}
	e := findings.Estimates[0]
	fmt.Printf("%s: effect %.1f, p %.4f\n", e.Contrast, e.Effect, e.P)
	// Output: rule-vs-none: effect 0.6, p 0.0198
}
