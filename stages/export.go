package stages

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/heed/heed/data"
	"github.com/heed/heed/data/table"
	"github.com/heed/heed/pipeline"
)

type stageTables struct {
	stage  string
	tables []string
}

// madeBy says which stage writes each table.
var madeBy = []stageTables{
	{summariesName, []string{table.Runs.Name(), table.Verdicts.Name(), table.Survey.Name()}},
	{surveyName, new(surveyResult).tables().names()},
	{tallyName, countTables(new(data.Counts)).names()},
	{analysisName, findingTables(new(data.Findings)).names()},
}

// Tables lists the tables that [Study.Export] knows.
func Tables() []string {
	var names []string
	for _, m := range madeBy {
		names = append(names, m.tables...)
	}
	return names
}

// An Export is a table that is ready to be written. It must be closed.
type Export struct {
	Rows int

	result  *pipeline.Result
	sources []table.Source
	files   []pipeline.File
}

// Export opens one of the study's [Tables], deriving it first if need be.
func (s *Study) Export(ctx context.Context, name string) (*Export, error) {
	i := slices.IndexFunc(madeBy, func(m stageTables) bool { return slices.Contains(m.tables, name) })
	if i < 0 {
		return nil, fmt.Errorf("there is no table %q", name)
	}
	result, err := s.run(ctx, madeBy[i].stage)
	if err != nil {
		return nil, err
	}
	e := &Export{result: result}
	for _, a := range filesOf(name, result.Outputs(madeBy[i].stage)) {
		if err := e.add(a); err != nil {
			e.Close()
			return nil, fmt.Errorf("%s: %w", s.path(a.Name), err)
		}
	}
	if len(e.files) == 0 {
		e.Close()
		return nil, fmt.Errorf("%s has no %s table; `heed import` brings in rows", s.name, name)
	}
	return e, nil
}

func (e *Export) add(a pipeline.Artefact) error {
	f, err := a.Open()
	if err != nil {
		return err
	}
	e.files, e.sources = append(e.files, f), append(e.sources, f)
	info, err := table.Stat(f)
	e.Rows += info.Rows
	return err
}

// Write writes the table's rows.
func (e *Export) Write(w io.Writer, format table.Format) error {
	return table.Export(w, format, e.sources...)
}

// Close releases the table's files.
func (e *Export) Close() error {
	for _, f := range e.files {
		f.Close()
	}
	return e.result.Close()
}
