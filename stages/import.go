package stages

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/heed/heed/internal/importer"
	"github.com/heed/heed/pipeline"
)

const importName = "import"

// The import stage keeps the rows of each imported file, as they arrived.
func importStage(asked []pipeline.Unit) pipeline.Stage {
	return pipeline.Stage{
		Name:  importName,
		Kind:  pipeline.Observation,
		Units: func(context.Context, *pipeline.Job) ([]pipeline.Unit, error) { return asked, nil },
	}
}

// Imported says what one file added to a study.
type Imported struct {
	File     string         `json:"file"`
	Changed  bool           `json:"changed"`
	Runs     int            `json:"runs"`
	Verdicts map[string]int `json:"verdicts"` // by set
	Surveyed int            `json:"surveyed"`
	Filled   int            `json:"filled"`  // rows that the study had, and that gained a value
	Present  int            `json:"present"` // rows that the study had as they are
	Notes    []string       `json:"notes,omitempty"`
}

// Import adds the run summaries and survey rows in the files to the study. If
// any file is faulty, or contradicts the study or another file, none is added.
func (s *Study) Import(ctx context.Context, paths ...string) ([]Imported, error) {
	if s.dir == "" {
		return nil, fmt.Errorf("%s is built in and read-only; `heed new DIR --from %[1]s` starts a study of your own", s.name)
	}
	// No other import may come between checking the files and storing them.
	release, err := s.runner.Hold(ctx)
	if err != nil {
		return nil, err
	}
	defer release()

	units, results, err := s.prepareImports(ctx, paths)
	if err != nil {
		return nil, err
	}
	s.runner.Observe = true
	defer func() { s.runner.Observe = false }()
	stored, err := s.runner.Run(ctx, s.graph(units...), summariesName)
	if err != nil {
		return nil, err
	}
	return results, stored.Close()
}

// prepareImports tries the files against the study's rows, and returns a unit
// for each that adds to them.
func (s *Study) prepareImports(ctx context.Context, paths []string) ([]pipeline.Unit, []Imported, error) {
	current, err := s.run(ctx, summariesName)
	if err != nil {
		return nil, nil, err
	}
	defer current.Close()
	tables, err := loadSummaries(current.Outputs(summariesName))
	if err != nil {
		return nil, nil, err
	}
	var units []pipeline.Unit
	var results []Imported
	for _, path := range paths {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		file, err := importer.Read(s.plan, path)
		if err != nil {
			return nil, nil, err
		}
		added, err := tables.Add(file)
		if err != nil {
			return nil, nil, err
		}
		results = append(results, Imported{
			File: path, Changed: added.Changed(), Notes: file.Notes,
			Runs: added.Runs, Verdicts: added.Verdicts, Surveyed: added.Survey, Filled: added.Filled, Present: added.Present,
		})
		if !added.Changed() {
			continue
		}
		unit, err := importUnit(filepath.Base(path), file.Tables)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", path, err)
		}
		units = append(units, unit)
	}
	return units, results, nil
}

// importUnit is keyed by its rows, so neither a file's name nor its encoding matters.
func importUnit(label string, rows importer.Tables) (pipeline.Unit, error) {
	files, err := encodeSummaries(rows)
	unit := pipeline.Unit{Label: label, Run: func(_ context.Context, job *pipeline.Job) error { return files.save(job, "") }}
	for _, f := range files {
		unit.Params = append(unit.Params, pipeline.Param{Name: f.name, Value: pipeline.Sum(f.content).String()})
	}
	return unit, err
}
