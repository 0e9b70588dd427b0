// Package reports turns a study's findings into what people read: REPORT.md,
// a self-contained report.html, report.json, SVG charts and a few lines for
// the terminal.
//
// Every number and every claim is computed from the [Study], and the same
// Study always gives the same bytes. Text from plans and data stays text in
// every format.
package reports

import (
	"slices"

	"github.com/heed/heed/data"
	"github.com/heed/heed/reports/internal/doc"
)

// A Study is everything that a report is made from. Only Plan is required.
type Study struct {
	Plan         *data.Plan // with its defaults filled in
	Deviations   []data.Deviation
	Source       *data.Source // nil if none
	Counts       data.Counts
	Findings     data.Findings
	Survey       *data.SurveyTotals // nil if none
	SurveyTypes  []data.SurveyType
	SurveyShares []data.SurveyShare // like SurveyTypes, with intervals at the plan's level
	Crawl        *data.Crawl        // nil if the survey was only imported
	Audits       []data.Audit       // one for each audited set
	Inputs       []Input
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

// sections are the parts of a report, in order. One that writes nothing is left out.
var sections = []struct {
	title string
	write func(*report, *page)
}{
	{"Summary", (*report).summary},
	{"Survey", (*report).survey},
	{"Pilot and sample size", (*report).pilot},
	{"Experiment", (*report).experiment},
	{"Compliance in detail", (*report).cells},
	{"Sensitivity", (*report).sensitivity},
	{"Enforcement and evasions", (*report).enforcement},
	{"Other phases", (*report).otherPhases},
	{auditTitle, (*report).audit},
	{"Cost and tokens", (*report).cost},
	{caveatsTitle, (*report).caveats},
	{deviationsTitle, (*report).deviations},
	{"Provenance", (*report).provenance},
}

// Render returns REPORT.md, report.html, report.json and the charts that the
// study has data for.
func Render(s Study) ([]File, error) {
	r, err := newReport(s)
	if err != nil {
		return nil, err
	}
	// JSON goes first because it refuses numbers that aren't finite.
	figures, err := r.json()
	if err != nil {
		return nil, err
	}
	d := doc.Document{Title: r.title(), Lead: s.Plan.Question}
	var charts []File
	for _, section := range sections {
		var p page
		section.write(r, &p)
		if len(p.blocks) > 0 {
			d.Sections = append(d.Sections, doc.Section{Title: section.title, Blocks: p.blocks})
		}
		charts = append(charts, p.charts...)
	}
	return slices.Concat([]File{{"REPORT.md", d.Markdown()}, {"report.html", d.HTML()}, {"report.json", figures}}, charts), nil
}

const (
	complianceChart  = "charts/compliance.svg"
	contrastsChart   = "charts/contrasts.svg"
	enforcementChart = "charts/enforcement.svg"
	surveyChart      = "charts/survey.svg"
	surveySizesChart = "charts/survey-sizes.svg"
)

// ChartNames returns the name of every chart that [Render] can produce, so that
// a caller can remove those that an earlier report left behind.
func ChartNames() []string {
	return []string{complianceChart, contrastsChart, enforcementChart, surveySizesChart, surveyChart}
}
