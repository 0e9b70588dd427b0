package survey

import (
	"maps"
	"math"
	"slices"

	"github.com/heed/heed/data"
	"github.com/heed/heed/stats"
)

// sizes are the ranges of rules a file, in order.
var sizes = []struct {
	name     string
	from, to int
}{{"0", 0, 0}, {"1-5", 1, 5}, {"6-10", 6, 10}, {"11-20", 11, 20}, {"21-50", 21, 50}, {"51-100", 51, 100}, {"101+", 101, math.MaxInt}}

// Shares returns a survey's ratios with their intervals. The files may come in
// any order. The repos are those that a crawl looked at, and imported files have none.
func Shares(files []data.SurveyedFile, repos []data.CrawledRepo) []data.SurveyShare {
	return slices.Concat(fileShares(files), hookShares(repos), statusShares(repos))
}

// meanShare names the one ratio that may exceed 1: rules a file.
const meanShare = "mean"

func fileShares(files []data.SurveyedFile) []data.SurveyShare {
	if len(files) == 0 {
		return nil
	}
	names := make([]string, len(files))
	for i, f := range files {
		names[i] = f.Repo
	}
	slices.Sort(names)
	names = slices.Compact(names)
	cluster := make([]int, len(files))
	for i, f := range files {
		cluster[i], _ = slices.BinarySearch(names, f.Repo)
	}
	by := func(count func(*data.SurveyedFile) (k, n int)) ratio {
		r := make(ratio, len(names))
		for i := range files {
			k, n := count(&files[i])
			r[cluster[i]] = r[cluster[i]].Add(stats.Count{K: k, N: n})
		}
		return r
	}
	filesWith := func(has func(*data.SurveyedFile) bool) ratio {
		return by(func(f *data.SurveyedFile) (int, int) {
			if has(f) {
				return 1, 1
			}
			return 0, 1
		})
	}
	shares := []data.SurveyShare{
		filesWith(func(f *data.SurveyedFile) bool { return f.Rules == 0 }).share(data.TotalShares, "files_with_none"),
		filesWith(func(f *data.SurveyedFile) bool { return f.Checkable > 0 }).share(data.TotalShares, "files_checkable"),
		by(func(f *data.SurveyedFile) (int, int) { return f.Checkable, f.Rules }).share(data.TotalShares, "checkable"),
		by(func(f *data.SurveyedFile) (int, int) { return f.PreTool, f.Rules }).share(data.TotalShares, "pre_tool"),
		by(func(f *data.SurveyedFile) (int, int) { return f.Checkable - f.PreTool, f.Rules }).share(data.TotalShares, "at_stop"),
		by(func(f *data.SurveyedFile) (int, int) { return f.Rules, 1 }).share(data.TotalShares, meanShare),
	}
	for _, size := range sizes {
		within := func(f *data.SurveyedFile) bool { return size.from <= f.Rules && f.Rules <= size.to }
		shares = append(shares, filesWith(within).share(data.SizeShares, size.name))
	}
	return shares
}

// hookShares are of the surveyed repositories. A tool that none uses has no row.
func hookShares(repos []data.CrawledRepo) []data.SurveyShare {
	repos = slices.DeleteFunc(slices.Clone(repos), func(r data.CrawledRepo) bool { return r.Status != data.RepoSurveyed })
	if len(repos) == 0 {
		return nil
	}
	share := func(name string, counts func(hookTool) bool) data.SurveyShare {
		k := 0
		for _, r := range repos {
			if slices.ContainsFunc(hookTools, func(t hookTool) bool { return counts(t) && slices.Contains(r.Hooks, t.name) }) {
				k++
			}
		}
		return ofRepos(k, len(repos)).share(data.HookShares, name)
	}
	shares := []data.SurveyShare{
		share("any", func(hookTool) bool { return true }),
		share("git", func(t hookTool) bool { return !t.agent }),
		share("agent", func(t hookTool) bool { return t.agent }),
	}
	for _, tool := range hookTools {
		if s := share(tool.name, func(t hookTool) bool { return t.name == tool.name }); s.Count > 0 {
			shares = append(shares, s)
		}
	}
	return shares
}

// statusShares account for the crawl and estimate nothing, so they have no intervals.
func statusShares(repos []data.CrawledRepo) (shares []data.SurveyShare) {
	counts := map[string]int{}
	for _, r := range repos {
		counts[string(r.Status)]++
		if r.Formerly != "" && r.Status == data.RepoSurveyed {
			counts["renamed"]++
		}
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		shares = append(shares, data.SurveyShare{Group: data.StatusShares, Name: name, Count: counts[name], Of: len(repos)})
	}
	return shares
}
