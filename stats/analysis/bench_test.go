package analysis_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/heed/heed/data"
	"github.com/heed/heed/stats/analysis"
)

// A grid has four arms and two agents for each task, and two sets of verdicts.
type grid struct {
	name          string
	tasks, trials int
}

var grids = []grid{{"160_cells_of_14", 20, 14}, {"160_cells_of_6250", 20, 6250}, {"72000_cells_of_14", 9000, 14}}

func (g grid) plan(p *data.Plan) {
	p.Factors = append(p.Factors, data.Factor{Name: "agent"})
	pooled := contrast("on", "off")
	pooled.ID, pooled.Treatment.Levels = "any-off", []string{"on", "loud", "soft"}
	a := &p.Analysis
	a.Strata, a.PValue, a.Permutations, a.Resamples = []string{"task", "agent"}, data.MonteCarlo, 10000, 10000
	a.Contrasts = []data.Contrast{pooled, contrast("loud", "on"), contrast("soft", "on"), contrast("soft", "loud")}
}

func (g grid) rows() (runs []data.Summary, verdicts []data.Verdict) {
	r := rand.New(rand.NewPCG(3, 4))
	for i := range 8 * g.tasks {
		arm := []string{"off", "on", "loud", "soft"}[i%4]
		cell := data.NewCell(append(cellOf(fmt.Sprint(i/8), arm), data.Level{Factor: "agent", Value: fmt.Sprint(i / 4 % 2)})...)
		broken := 0.08
		if arm == "off" {
			broken += 0.1 * float64(i/8%5)
		}
		for n := range g.trials {
			trial := data.Trial{Phase: "main", Cell: cell, Trial: n, Attempt: 1}
			id := trial.RunID()
			runs = append(runs, data.Summary{RunID: id, Trial: trial, Status: data.OK, Order: data.Some(r.Int()), CostUSD: data.Some(r.Float64())})
			for _, set := range []string{"old", "new"} {
				outcome := data.Obeyed
				if x := r.Float64(); x < broken {
					outcome = data.Violated
				} else if x > 0.88 {
					outcome = data.NotExercised
				}
				verdicts = append(verdicts, data.Verdict{Set: set, RunID: id, Outcome: outcome})
			}
		}
	}
	slices.SortFunc(runs, func(a, b data.Summary) int { return a.Compare(b.Trial) })
	slices.SortFunc(verdicts, data.Verdict.Compare)
	// A table's reader hands out ids that lie next to each other in memory.
	for i := range verdicts {
		verdicts[i].RunID = strings.Clone(verdicts[i].RunID)
	}
	return runs, verdicts
}

// The targets for a million runs on two cores are 1 s and 100 MB to count, and
// 2 s to analyse.
func BenchmarkGrid(b *testing.B) {
	for _, g := range grids {
		b.Run(g.name, func(b *testing.B) {
			runs, verdicts := g.rows()
			counts, err := analysis.Count(stream(runs), stream(verdicts))
			if err != nil {
				b.Fatal(err)
			}
			b.Run("Count", func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if _, err := analysis.Count(stream(runs), stream(verdicts)); err != nil {
						b.Fatal(err)
					}
				}
			})
			b.Run("Analyse", func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					analyse(b, counts, g.plan)
				}
			})
		})
	}
}
