// Package survey describes what people write in their instruction files: how
// many rules they hold, and how many of those a program can check. It finds the
// files on GitHub or in a folder of checkouts, and leaves storing them to its caller.
package survey

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/heed/heed/data"
	"github.com/heed/heed/stats"
)

// Count sums up the surveyed files, which may come in any order, and ranks the
// types of rule found in them. Without files, every total is zero.
func Count(files []data.SurveyedFile) (data.SurveyTotals, []data.SurveyType) {
	if len(files) == 0 {
		return data.SurveyTotals{}, nil
	}
	t, types := totals(files), rank(files)
	SetLevel(data.SurveyLevel, t, types, nil)
	return t, types
}

func totals(files []data.SurveyedFile) data.SurveyTotals {
	n := len(files)
	t := data.SurveyTotals{Files: n}
	repos := map[string]bool{}
	rules := make([]int, n)
	for i, f := range files {
		repos[f.Repo] = true
		rules[i] = f.Rules
		t.Rules += f.Rules
		t.Checkable += f.Checkable
		t.PreTool += f.PreTool
		if f.Rules == 0 {
			t.FilesWithNone++
		}
		if f.Checkable > 0 {
			t.FilesCheckable++
		}
	}
	slices.Sort(rules)
	t.Repos = len(repos)
	t.Median = float64(rules[(n-1)/2]+rules[n/2]) / 2
	t.Mean = stats.Round(float64(t.Rules) / float64(n))
	t.P90 = rules[n*9/10]
	t.Max = rules[n-1]
	return t
}

func rank(files []data.SurveyedFile) []data.SurveyType {
	type use struct{ kind, repo string }
	seen := map[use]bool{}
	byType := map[string]data.SurveyType{}
	for _, f := range files {
		for _, c := range f.ByType {
			if c.Rules == 0 {
				continue
			}
			t := byType[c.Type]
			t.Type = c.Type
			t.Rules += c.Rules
			if u := (use{c.Type, f.Repo}); !seen[u] {
				seen[u] = true
				t.Repos++
			}
			byType[c.Type] = t
		}
	}
	return slices.SortedFunc(maps.Values(byType), func(a, b data.SurveyType) int {
		return cmp.Or(cmp.Compare(b.Repos, a.Repos), cmp.Compare(b.Rules, a.Rules), strings.Compare(a.Type, b.Type))
	})
}
