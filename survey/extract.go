package survey

import (
	"maps"
	"slices"

	"github.com/heed/heed/data"
	"github.com/heed/heed/internal/extract"
	"github.com/heed/heed/internal/instructions"
)

// Extract returns a crawled file's counts and its rules.
func Extract(f data.CrawledFile) (data.SurveyedFile, []data.SurveyedRule) {
	found := extract.Rules(instructions.File{
		Path: f.Path, Text: f.Text, Body: f.Body, Bytes: f.Bytes,
		Kind: instructions.Kind(f.Kind), Scope: f.Scope, Activation: instructions.Activation(f.Activation),
	})
	counts := data.SurveyedFile{Repo: f.Repo, Path: f.Path, Commit: f.Commit, Bytes: f.Bytes, Rules: len(found)}
	rules, byType := make([]data.SurveyedRule, len(found)), map[data.CheckerType]int{}
	for i, r := range found {
		rule := &rules[i]
		*rule = data.SurveyedRule{Repo: f.Repo, Path: f.Path, ID: r.ID, Status: r.Status, Reason: r.Reason, Text: r.Text}
		if lines := r.Source.Lines; len(lines) > 0 {
			rule.Line, rule.EndLine = lines[0], lines[len(lines)-1]
		}
		if r.Checker == nil || r.Status != data.Active {
			continue
		}
		rule.Type, rule.PreTool = r.Checker.Type, !r.Checker.Type.AtStop()
		byType[rule.Type]++
		counts.Checkable++
		if rule.PreTool {
			counts.PreTool++
		}
	}
	for _, t := range slices.Sorted(maps.Keys(byType)) {
		counts.ByType = append(counts.ByType, data.TypeCount{Type: string(t), Rules: byType[t]})
	}
	return counts, rules
}
