package reports_test

import (
	"fmt"
	"log"

	"github.com/heed/heed/data"
	"github.com/heed/heed/reports"
)

func ExampleRender() {
	files, err := reports.Render(reports.Study{
		Plan:        &data.Plan{Title: "Rules in our repositories"},
		Survey:      &data.SurveyTotals{Repos: 12, Files: 12, Rules: 240, Checkable: 60},
		SurveyTypes: []data.SurveyType{{Type: "no_push", Repos: 9, Rules: 60}},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range files {
		fmt.Println(f.Name)
	}
	// Output:
	// REPORT.md
	// report.html
	// report.json
	// charts/survey.svg
}
