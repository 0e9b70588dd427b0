package stages

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/heed/heed/data"
	"github.com/heed/heed/data/table"
	"github.com/heed/heed/internal/rulesfile"
	"github.com/heed/heed/pipeline"
)

// The saved stage keeps each verdict set as rescoring made it. That is an
// observation, because a later heed has other checkers and can't repeat it.
const savedName = "saved"

func checkNewSet(name string, sets []string) error {
	switch {
	case name == "":
	case !data.IsName(name):
		return fmt.Errorf("%q can't name a verdict set; use up to 64 lower-case letters, digits, - and _", name)
	case slices.Contains(sets, name):
		return fmt.Errorf("the study already has a verdict set %q, and a stored set is never replaced; choose another name", name)
	}
	return nil
}

func (s *Study) saveSet(ctx context.Context, raw *rawStudy, r *Rescored, verdicts []data.Verdict) error {
	standing, err := s.standing(ctx)
	if err != nil {
		return err
	}
	if err := s.driftError(standing.Drift); err != nil {
		return fmt.Errorf("the set %s was not saved: %w", r.Saved, err)
	}
	set := data.VerdictSet{
		Name: r.Saved, Number: len(raw.saved) + 1, Base: r.Against, Deviation: len(standing.Deviations),
		Rescored: len(verdicts) - r.Carried, Carried: r.Carried, Rules: string(rulesfile.Marshal(s.rules)),
	}
	var files encodedFiles
	err = errors.Join(encode(&files, table.Verdicts, set.Name, verdicts), encode(&files, table.Sets, "", []data.VerdictSet{set}))
	if err != nil {
		return err
	}
	return s.observe(ctx, savedName, summariesName, pipeline.Unit{
		Label:  set.Name,
		Params: []pipeline.Param{{Name: "set", Value: set.Name}},
		Run:    func(_ context.Context, job *pipeline.Job) error { return files.save(job, "") },
	})
}
