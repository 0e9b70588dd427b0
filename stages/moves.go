package stages

import (
	"context"

	"github.com/heed/heed/data"
	"github.com/heed/heed/data/table"
	"github.com/heed/heed/stats/analysis"
)

// unsavedSet names today's verdicts while they have no name. No stored set can have it.
const unsavedSet = "(today)"

// A Move is one contrast under a stored set and under today's verdicts.
// A side is nil where the contrast can't be estimated.
type Move struct {
	ID     string  `json:"id"`
	Before *Effect `json:"before"`
	After  *Effect `json:"after"`
}

// An Effect is the gist of an estimate.
type Effect struct {
	Effect      float64 `json:"effect"`
	Low         float64 `json:"ci_low"`
	High        float64 `json:"ci_high"`
	PAdjusted   float64 `json:"p_adj"`
	Significant bool    `json:"significant"`
}

// moves applies the plan's analysis to a stored set and to new verdicts.
func (s *Study) moves(ctx context.Context, raw *rawStudy, stored string, verdicts []data.Verdict) ([]Move, error) {
	counts, err := analysis.Count(scan(table.Runs, raw.summaries), raw.verdicts(stored), func(yield func(*data.Verdict, error) bool) {
		for i := range verdicts {
			if !yield(&verdicts[i], nil) {
				return
			}
		}
	})
	if err != nil {
		return nil, err
	}
	history, err := s.readHistory(ctx)
	if err != nil {
		return nil, err
	}
	plan := analysis.EverySet(analysis.Marked(s.plan, history.registration))
	findings, err := analysis.Analyse(ctx, plan, counts)
	moves := []Move{}
	for _, c := range plan.Analysis.Contrasts {
		move := Move{ID: c.ID}
		for _, e := range findings.Estimates {
			switch effect := (&Effect{e.Effect, e.Low, e.High, e.PAdjusted, e.Significant}); {
			case e.Contrast != c.ID:
			case e.Set == stored:
				move.Before = effect
			default:
				move.After = effect
			}
		}
		if move.Before != nil || move.After != nil {
			moves = append(moves, move)
		}
	}
	return moves, err
}
