package stages

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/heed/heed/data"
	"github.com/heed/heed/data/table"
	"github.com/heed/heed/pipeline"
	"github.com/heed/heed/stats/analysis"
)

const amendmentsName = "amendments"

// The amendments stage sets the registered analysis beside the amended one, and
// computes each deviation's effect. For a study with no registration it reads nothing.
func (s *Study) amendmentsStage(standing data.Standing) pipeline.Stage {
	stage := pipeline.Stage{
		Name:   amendmentsName,
		Kind:   pipeline.Derivation,
		Inputs: []string{summariesName, tallyName, analysisName},
		Run: func(_ context.Context, job *pipeline.Job) error {
			return amendmentTables(new(data.Amendments)).save(job)
		},
	}
	if standing.Registration == nil && (s.source == nil || s.source.Registered == "") {
		return stage
	}
	plan := s.analysedPlan(standing)
	stage.Params = slices.Concat(settings(plan), declarations(standing), []pipeline.Param{{Name: "registered", Value: "true"}})
	stage.Run = func(ctx context.Context, job *pipeline.Job) error {
		summaries := job.Input(summariesName)
		h := analysis.History{
			Plan: plan, Registration: standing.Registration, Deviations: standing.Deviations,
			Runs: scan(table.Runs, summaries),
			Verdicts: func(set string) iter.Seq2[*data.Verdict, error] {
				return (&rawStudy{summaries: summaries}).verdicts(set)
			},
		}
		if err := countTables(&h.Counts).load(job.Input(tallyName)); err != nil {
			return err
		}
		findings := bindings{bind(table.Estimates, &h.Findings.Estimates), bind(table.Enforcement, &h.Findings.Enforcement)}
		if err := findings.load(job.Input(analysisName)); err != nil {
			return err
		}
		amendments, err := analysis.Amend(ctx, h)
		if err != nil {
			return err
		}
		return amendmentTables(&amendments).save(job)
	}
	return stage
}

// declarations are the parameters of a stage that reads the registration and the deviations.
func declarations(standing data.Standing) []pipeline.Param {
	var params []pipeline.Param
	if r := standing.Registration; r != nil {
		params = append(params, pipeline.Param{Name: "registration", Value: r.Digest})
	}
	// A recorded deviation's digest, which is among its settings, covers its design.
	for _, d := range standing.Deviations {
		params = append(params, pipeline.Param{Name: fmt.Sprintf("deviation %d", d.Number), Value: meaning(d).String()})
	}
	return params
}

func amendmentTables(a *data.Amendments) bindings {
	return bindings{
		bind(table.Versions, &a.Versions),
		bind(table.VersionEstimates, &a.Estimates),
		bind(table.DeviationEffects, &a.Effects),
		bind(table.DeviationRuns, &a.Runs),
		bind(table.DeviationMoves, &a.Moves),
	}
}
