package stages

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"github.com/heed/heed/data/table"
	"github.com/heed/heed/internal/importer"
	"github.com/heed/heed/pipeline"
)

// A rawImport is a file of raw runs on its way into the study.
type rawImport struct {
	file   *importer.RawFile
	result *Imported
}

// tryRecords adds the summaries of the files' raw runs to the tables.
func (s *Study) tryRecords(ctx context.Context, tables *importer.Tables, results []*Imported) ([]rawImport, error) {
	files := make([]*importer.RawFile, len(results))
	for i, result := range results {
		var err error
		if files[i], err = importer.ReadRaw(ctx, s.plan, result.File); err != nil {
			return nil, err
		}
	}
	added, err := tables.AddRaw(files)
	if err != nil {
		return nil, err
	}
	imports := make([]rawImport, len(results))
	for i, result := range results {
		result.Runs, result.Joined, result.Present, result.Notes = added[i].Runs, added[i].Filled, added[i].Present, files[i].Notes
		imports[i] = rawImport{files[i], result}
	}
	return imports, nil
}

// A spool is a folder that holds chunks of raw runs until all are known to be
// sound. It is under raw/, where there is room for them. Its user holds the
// study, so its name is fixed, and the next import clears what a crash left.
type spool string

func (s *Study) newSpool() spool { return spool(filepath.Join(s.dir, "raw", ".heed-spool")) }

func (dir spool) remove() { os.RemoveAll(string(dir)) }

// encoders is how many chunks are compressed at once. Each takes some 50 MB.
const encoders = 2

// fill returns units for those runs of the imports that no stored unit holds in this copy of the study.
func (dir spool) fill(ctx context.Context, imports []rawImport, stamp stamper, stored []pipeline.Done) ([]pipeline.Unit, error) {
	if len(imports) == 0 {
		return nil, nil
	}
	held, err := heldRuns(stored)
	if err != nil {
		return nil, err
	}
	var units []*pipeline.Unit
	var encoding errgroup.Group
	encoding.SetLimit(encoders)
	for _, in := range imports {
		missing := in.file.Missing(held)
		in.result.RawRuns, in.result.Changed = missing, missing > 0
		in.result.Present -= missing - in.result.Runs - in.result.Joined
		part := 0
		for chunk, err := range in.file.Chunks(held) {
			if err := cmp.Or(ctx.Err(), err); err != nil {
				return nil, errors.Join(err, encoding.Wait())
			}
			stamp.apply(chunk.Runs)
			part++
			unit := &pipeline.Unit{Label: fmt.Sprintf("%s, part %04d", filepath.Base(in.file.Name), part), Repeatable: true}
			units = append(units, unit)
			encoding.Go(func() error { return dir.add(unit, chunk) })
		}
	}
	if err := encoding.Wait(); err != nil {
		return nil, err
	}
	filled := make([]pipeline.Unit, len(units))
	for i, unit := range units {
		filled[i] = *unit
	}
	return filled, nil
}

// heldRuns returns the IDs of the raw runs that this copy of the study has.
func heldRuns(stored []pipeline.Done) (map[string]bool, error) {
	held := map[string]bool{}
	for _, unit := range stored {
		if len(filesOf(table.RawRuns.Name(), unit.Artefacts)) == 0 {
			continue
		}
		ids, err := idsIn(unit)
		if err != nil && !errors.Is(err, pipeline.ErrAbsent) {
			return nil, err
		}
		for _, id := range ids {
			held[id] = true
		}
	}
	return held, nil
}

// add spools a chunk, and makes unit the one that stores it.
func (dir spool) add(unit *pipeline.Unit, chunk importer.Chunk) error {
	var files encodedFiles
	err := errors.Join(encode(&files, table.RawRuns, "", chunk.Raw), encode(&files, table.Runs, "", chunk.Runs), os.MkdirAll(string(dir), 0o777))
	if err != nil {
		return err
	}
	unit.Params = files.digests()
	spooled := func(p pipeline.Param) string { return filepath.Join(string(dir), p.Value) }
	for i, p := range unit.Params {
		if err := os.WriteFile(spooled(p), files[i].content, 0o666); err != nil {
			return err
		}
	}
	unit.Run = func(_ context.Context, job *pipeline.Job) error {
		for _, p := range unit.Params {
			content, err := os.ReadFile(spooled(p))
			if err != nil {
				return err
			}
			if err := errors.Join(writeBytes(job, p.Name, content), os.Remove(spooled(p))); err != nil {
				return err
			}
		}
		return nil
	}
	return nil
}
