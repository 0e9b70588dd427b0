package stages

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/heed/heed/data"
	"github.com/heed/heed/internal/atomicfile"
	"github.com/heed/heed/internal/sheet"
	"github.com/heed/heed/internal/textfile"
	"github.com/heed/heed/rescore"
	"github.com/heed/heed/rescore/audit"
)

// Sampled describes a blind sheet.
type Sampled struct {
	File   string `json:"file"`
	Set    string `json:"verdicts"`
	Rows   int    `json:"rows"`
	Strata int    `json:"strata"` // with fewer rows than these, some have none
}

// Sample writes a blind sheet of up to n of a set's verdicts for a person to
// label. It audits the set first, since the audit's rows are what is sampled.
// It never replaces a file, which may hold someone's labels.
func (s *Study) Sample(ctx context.Context, set string, n int, path string) (*Sampled, error) {
	sampled := &Sampled{File: path}
	_, err := s.withAudit(ctx, set, func(a *auditing) error {
		if err := s.canScore(a.raw); err != nil {
			return err
		}
		if err := a.refresh(ctx); err != nil {
			return err
		}
		sample, strata := audit.Sample(a.record.Latest(a.set), n, s.plan.Analysis.Seed)
		items, err := a.describe(ctx, sample)
		if err != nil {
			return err
		}
		if len(items) == 0 {
			return fmt.Errorf("no verdict of the set %s has both a raw run and an active rule in %s", a.set, s.path(rulesFile))
		}
		sampled.Set, sampled.Rows, sampled.Strata = a.set, len(items), strata
		var content bytes.Buffer
		if err := sheet.Write(&content, items); err != nil {
			return err
		}
		if old, err := os.ReadFile(path); err == nil && len(old) > 0 && !bytes.Equal(old, content.Bytes()) {
			return fmt.Errorf("%s already exists, and may hold labels; remove it, or name another file", path)
		}
		return atomicfile.WriteBytes(path, content.Bytes())
	})
	return sampled, err
}

// describe returns the sheet's rows, in the sample's order.
func (a *auditing) describe(ctx context.Context, sample []data.Review) ([]sheet.Item, error) {
	rows := map[string][]int{}
	for i, r := range sample {
		rows[r.RunID] = append(rows[r.RunID], i)
	}
	items := make([]sheet.Item, len(sample))
	for run, err := range a.raw.runs() {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for _, i := range rows[run.RunID] {
			for _, as := range rescore.RulesFor(a.rules, run) {
				if as.Rule.ID == sample[i].Rule {
					items[i] = sheet.Item{ID: audit.ID(sample[i], a.plan.Analysis.Seed), Rule: as.Rule.Text, Run: sheet.Digest(as.Rule, run)}
				}
			}
		}
	}
	return slices.DeleteFunc(items, func(item sheet.Item) bool { return item.ID == "" }), nil
}

// Labelled says what a sheet of labels added to a study.
type Labelled struct {
	File     string         `json:"file"`
	Set      string         `json:"verdicts"`
	Labels   int            `json:"labels"`
	Blank    int            `json:"blank"` // or unsure
	New      int            `json:"new"`   // labels that the study lacked, or had otherwise
	Accuracy *data.Accuracy `json:"accuracy"`
}

// isSheet reports whether a file is a sheet of labels.
func isSheet(f io.ReaderAt) bool {
	start, err := io.ReadAll(io.NewSectionReader(f, 0, 4096))
	return err == nil && sheet.Recognise(start)
}

// trySheets finds what is wrong with any of the sheets, and stores nothing.
func (s *Study) trySheets(ctx context.Context, sheets []*Imported) error {
	if len(sheets) == 0 {
		return nil
	}
	record, err := s.storedAudits(ctx)
	for i := 0; i < len(sheets) && err == nil; i++ {
		_, _, err = s.readLabels(record, sheets[i].File)
	}
	return err
}

func (s *Study) importSheets(ctx context.Context, sheets []*Imported) (err error) {
	for _, result := range sheets {
		if result.Labels, err = s.ImportLabels(ctx, result.File); err != nil {
			return err
		}
		result.Changed = result.Labels.New > 0
	}
	return nil
}

// ImportLabels stores the labels on a sheet that [Study.Sample] wrote, and
// measures the sheet's verdict set against all the labels that it now has.
func (s *Study) ImportLabels(ctx context.Context, path string) (*Labelled, error) {
	if err := s.writable(); err != nil {
		return nil, err
	}
	release, err := s.runner.Hold(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	record, err := s.storedAudits(ctx)
	if err != nil {
		return nil, err
	}
	result, labels, err := s.readLabels(record, path)
	if err != nil {
		return nil, err
	}
	if len(labels) > 0 {
		if err := s.storeAudits(ctx, fmt.Sprint("sheet ", labels[0].Sheet), audit.Record{Labels: labels}); err != nil {
			return nil, err
		}
	}
	record.Labels = append(record.Labels, labels...)
	result.Accuracy = record.Summary(result.Set, s.plan.Analysis.Level).Accuracy
	return result, nil
}

// readLabels checks a sheet against the record, and returns the labels that are new to it.
func (s *Study) readLabels(record audit.Record, path string) (*Labelled, []data.Label, error) {
	answers, err := sheet.Read(path)
	if err != nil {
		return nil, nil, err
	}
	seed, number := s.plan.Analysis.Seed, 1
	reviews := map[string]data.Review{} // each as its latest audit has it
	for _, r := range record.Reviews {
		reviews[audit.ID(r, seed)] = r
	}
	standing := map[string]data.Outcome{}
	for _, l := range record.Labels {
		standing[audit.ID(data.Review{Set: l.Set, RunID: l.RunID, Rule: l.Rule}, seed)], number = l.Label, l.Sheet+1
	}
	result := &Labelled{File: path}
	var labels []data.Label
	for _, a := range answers {
		r, ok := reviews[a.ID]
		if !ok {
			return nil, nil, textfile.Errorf(path, a.Line, "%s is on no sheet of this study; the id was edited, the sheet is another study's, or the plan's seed has changed", a.ID)
		}
		if result.Set = cmp.Or(result.Set, r.Set); r.Set != result.Set {
			return nil, nil, textfile.Errorf(path, a.Line, "this row is a sample of the set %s, and the first is of %s; bring in each sheet on its own", r.Set, result.Set)
		}
		if a.Label == "" {
			result.Blank++
			continue
		}
		result.Labels++
		if standing[a.ID] != a.Label {
			labels = append(labels, data.Label{Sheet: number, Audit: r.Audit, Set: r.Set, RunID: r.RunID, Rule: r.Rule, Label: a.Label})
		}
	}
	if result.Labels == 0 {
		return nil, nil, textfile.Errorf(path, 0, "no row has a label; fill the label column with obeyed, violated or not_exercised")
	}
	// The order of a sheet's rows must not reach the stored bytes.
	slices.SortFunc(labels, func(a, b data.Label) int { return cmp.Or(cmp.Compare(a.RunID, b.RunID), cmp.Compare(a.Rule, b.Rule)) })
	result.New = len(labels)
	return result, labels, nil
}
