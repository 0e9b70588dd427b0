package stages

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/heed/heed/data"
	"github.com/heed/heed/data/table"
	"github.com/heed/heed/pipeline"
	"github.com/heed/heed/survey"
)

const extractName = "extract"

// The extract stage finds the rules in the latest crawl, a unit of it at a time.
func extractStage() pipeline.Stage {
	return pipeline.Stage{
		Name:   extractName,
		Kind:   pipeline.Derivation,
		Inputs: []string{crawlName},
		Units: func(_ context.Context, job *pipeline.Job) ([]pipeline.Unit, error) {
			crawled, err := crawledUnits(job.Units(crawlName))
			units := make([]pipeline.Unit, len(crawled))
			for i, u := range crawled {
				units[i] = pipeline.Unit{
					Label: u.Label, Params: []pipeline.Param{{Name: crawlName, Value: u.Key.String()}}, Reads: u.Artefacts,
					Run: func(ctx context.Context, job *pipeline.Job) error { return extractUnit(ctx, job, u) },
				}
			}
			return units, err
		},
	}
}

func extractUnit(ctx context.Context, job *pipeline.Job, crawled pipeline.Done) error {
	var counts []data.SurveyedFile
	var rules []data.SurveyedRule
	for file, err := range scan(table.Files, crawled.Artefacts) {
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		count, found := survey.Extract(*file)
		counts, rules = append(counts, count), append(rules, found...)
	}
	return bindings{bind(table.Survey, &counts), bind(table.Rules, &rules)}.save(job)
}

// crawlStages returns the stages of a survey. Extract is among them only in a
// copy of the study that has crawled text: elsewhere it could never run.
func (s *Study) crawlStages() []pipeline.Stage {
	stages := []pipeline.Stage{s.observation(crawlName)}
	if s.hasCrawledText() {
		stages = append(stages, extractStage())
	}
	return append(stages, s.observation(countedName), censusStage())
}

func (s *Study) hasCrawledText() bool {
	_, err := fs.Stat(s.folder, "raw/"+crawlName)
	return err == nil
}

// exportCrawled opens the files or the rules of the latest crawl.
func (s *Study) exportCrawled(ctx context.Context, stage, name string) (*Export, error) {
	if !s.hasCrawledText() {
		return nil, fmt.Errorf("%s has no crawled text here, so no %s table; `heed survey` crawls, and `heed import` restores an archive of raw/", s.name, name)
	}
	result, err := s.run(ctx, stage)
	if err != nil {
		return nil, err
	}
	e, units := &Export{result: result}, result.Units(stage)
	if stage == crawlName {
		units, err = crawledUnits(units)
	}
	for _, u := range units {
		for _, a := range filesOf(name, u.Artefacts) {
			if err == nil {
				err = e.add(a)
			}
		}
	}
	if err == nil && len(e.files) == 0 {
		err = fmt.Errorf("%s has no %s table, since no finished crawl of it has an instruction file", s.name, name)
	}
	if err != nil {
		e.Close()
		return nil, err
	}
	return e, nil
}
