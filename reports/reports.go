// Package reports turns a study's findings into what people read.
package reports

import "github.com/heed/heed/data"

// A Study is everything that a report is made from.
type Study struct {
	Plan        *data.Plan
	Deviations  []data.Deviation
	Source      *data.Source // nil if none
	Counts      data.Counts
	Findings    data.Findings
	Survey      *data.SurveyTotals // nil if none
	SurveyTypes []data.SurveyType
	Inputs      []Input
}

// An Input is a file that the findings came from: the plan or a summary.
type Input struct {
	Name   string `json:"name"`
	Digest string `json:"digest"`
}

// A File is one part of a report. Name is a relative, slash-separated path.
type File struct {
	Name    string
	Content []byte
}

// Render returns the files of a study's report.
func Render(s Study) ([]File, error) {
	r, err := newReport(s)
	if err != nil {
		return nil, err
	}
	b, err := r.json()
	return []File{{"report.json", b}}, err
}

// Headline returns what a terminal shows of a study.
func Headline(s Study) (string, error) {
	r, err := newReport(s)
	if err != nil {
		return "", err
	}
	return r.title() + "\n", nil
}

// ChartNames returns the name of every chart that [Render] can produce.
func ChartNames() []string {
	return []string{"charts/compliance.svg", "charts/contrasts.svg", "charts/enforcement.svg", "charts/survey.svg"}
}
