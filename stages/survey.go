package stages

import (
	"context"

	"github.com/heed/heed/data"
	"github.com/heed/heed/data/table"
	"github.com/heed/heed/pipeline"
	"github.com/heed/heed/survey"
)

const surveyName = "survey"

// The survey stage sums up the surveyed files.
func surveyStage() pipeline.Stage {
	return pipeline.Stage{
		Name:   surveyName,
		Kind:   pipeline.Derivation,
		Inputs: []string{summariesName},
		Run: func(_ context.Context, job *pipeline.Job) error {
			var files []data.SurveyedFile
			if err := bind(table.Survey, &files).load(job.Input(summariesName)); err != nil {
				return err
			}
			var result surveyResult
			if len(files) > 0 {
				totals, types := survey.Count(files)
				result = surveyResult{[]data.SurveyTotals{totals}, types}
			}
			return result.tables().save(job)
		},
	}
}

type surveyResult struct {
	totals []data.SurveyTotals // one row, or none without a survey
	types  []data.SurveyType
}

func (r *surveyResult) tables() bindings {
	return bindings{bind(table.SurveyTotals, &r.totals), bind(table.SurveyTypes, &r.types)}
}
