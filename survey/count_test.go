package survey_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/heed/heed/data"
	"github.com/heed/heed/survey"
)

func ExampleCount() {
	totals, types := survey.Count([]data.SurveyedFile{
		{Repo: "a/api", Rules: 9, Checkable: 2, ByType: []data.TypeCount{{Type: "no_push", Rules: 2}}},
		{Repo: "b/web", Rules: 4},
	})
	fmt.Println(totals.Checkable, "of", totals.Rules, "rules are checkable; the commonest type is", types[0].Type)
	// Output: 2 of 13 rules are checkable; the commonest type is no_push
}

func TestCount(t *testing.T) {
	type by = []data.TypeCount
	totals, types := survey.Count([]data.SurveyedFile{
		{Repo: "a", Rules: 20, Checkable: 9, PreTool: 4, ByType: by{{Type: "many", Rules: 8}, {Type: "wide", Rules: 1}}},
		{Repo: "b", Rules: 5, Checkable: 3, PreTool: 1, ByType: by{{Type: "y", Rules: 1}, {Type: "x", Rules: 1}, {Type: "wide", Rules: 1}}},
		{Repo: "c", ByType: by{{Type: "absent"}}},
		{Repo: "a", Path: "docs/AGENTS.md", Rules: 2, Checkable: 1, ByType: by{{Type: "many", Rules: 1}}},
	})
	want := data.SurveyTotals{
		Repos: 3, Files: 4, Rules: 27, Median: 3.5, Mean: 6.75, P90: 20, Max: 20,
		FilesWithNone: 1, Checkable: 13, FilesCheckable: 3, PreTool: 5,
	}
	if diff := cmp.Diff(want, totals); diff != "" {
		t.Errorf("totals (-want +got):\n%s", diff)
	}
	wantTypes := []data.SurveyType{
		{Type: "wide", Repos: 2, Rules: 2},
		{Type: "many", Repos: 1, Rules: 9},
		{Type: "x", Repos: 1, Rules: 1},
		{Type: "y", Repos: 1, Rules: 1},
	}
	if diff := cmp.Diff(wantTypes, types, cmpopts.IgnoreTypes(data.Bounds{})); diff != "" {
		t.Errorf("types (-want +got):\n%s", diff)
	}
}

func TestQuantiles(t *testing.T) {
	for _, c := range []struct {
		files  int
		median float64
		p90    int
	}{{0, 0, 0}, {1, 0, 0}, {10, 4.5, 9}, {11, 5, 9}, {70, 34.5, 63}} {
		var files []data.SurveyedFile
		for i := range c.files {
			files = append(files, data.SurveyedFile{Rules: c.files - 1 - i})
		}
		if got, _ := survey.Count(files); got.Median != c.median || got.P90 != c.p90 {
			t.Errorf("%d files: median %v and p90 %d, want %v and %d", c.files, got.Median, got.P90, c.median, c.p90)
		}
	}
}
