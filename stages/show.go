package stages

import (
	"context"
	"fmt"
	"strings"

	"github.com/heed/heed/data"
	"github.com/heed/heed/data/table"
	"github.com/heed/heed/rescore"
)

// Shown is one run of a study, with every verdict on it.
type Shown struct {
	Summary data.Summary
	Raw     *data.Run // nil if this copy of the study lacks it
	Missing error     // why Raw is nil, and how to supply it
	// Stored verdicts run from the earliest set to the latest. Today is what
	// today's checkers and rules say.
	Stored []data.Verdict
	Today  []data.Score
	Rules  []data.Rule // those that the run is scored against
}

// Show finds the run whose id starts with prefix.
func (s *Study) Show(ctx context.Context, prefix string) (*Shown, error) {
	raw, err := s.readRaw(ctx)
	if err != nil {
		return nil, err
	}
	defer raw.Close()
	var shown Shown
	if shown.Summary, err = s.findRun(raw, prefix); err != nil {
		return nil, err
	}
	id := shown.Summary.RunID
	for _, set := range raw.sets {
		for v, err := range raw.verdicts(set) {
			if err != nil {
				return nil, err
			}
			if v.RunID == id {
				shown.Stored = append(shown.Stored, *v)
			}
		}
	}
	if shown.Raw, err = raw.find(id); err != nil {
		return nil, err
	}
	if shown.Raw == nil {
		shown.Missing = s.noRawRuns(raw)
		return &shown, nil
	}
	for _, a := range rescore.RulesFor(s.rules, shown.Raw) {
		shown.Rules = append(shown.Rules, *a.Rule)
	}
	shown.Today, err = rescore.NewScorer(s.rules).Score(shown.Raw)
	return &shown, err
}

func (s *Study) findRun(raw *rawStudy, prefix string) (data.Summary, error) {
	var found []data.Summary
	for run, err := range scan(table.Runs, raw.summaries) {
		if err != nil {
			return data.Summary{}, err
		}
		if strings.HasPrefix(run.RunID, strings.ToLower(prefix)) {
			if found = append(found, *run); len(found) > 1 {
				return data.Summary{}, fmt.Errorf("%q starts the ids of several runs, such as %s and %s; give more of it", prefix, found[0].RunID, run.RunID)
			}
		}
	}
	if len(found) == 0 {
		return data.Summary{}, fmt.Errorf("%s has no run %q; `heed export %[1]s runs` lists their ids", s.name, prefix)
	}
	return found[0], nil
}

// find returns a raw run, or nil if it isn't present.
func (r *rawStudy) find(id string) (*data.Run, error) {
	for run, err := range r.someRuns(func(other string) bool { return other == id }) {
		return run, err
	}
	return nil, nil
}
