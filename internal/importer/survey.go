package importer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/heed/heed/data"
	"github.com/heed/heed/internal/suggest"
)

func isSurvey(s *sheet) bool {
	return s.has("bytes", "rules", "checkable", "pre_tool") > s.has("phase", "trial", "status", "verdict")
}

func readSurvey(r *reader) {
	t := newSurveyTable(r)
	for range r.rows() {
		t.add()
	}
	t.finish()
}

// A surveyTable gathers surveyed files.
type surveyTable struct {
	*reader
	repo, path, commit               column
	bytes, rules, checkable, preTool column
	// The rules by type come in a column each, or together as JSON.
	types     []column
	byType    column
	typeNames []string
	files     []surveyRow
}

type surveyRow struct {
	data.SurveyedFile
	line int
}

func newSurveyTable(r *reader) *surveyTable {
	t := &surveyTable{
		reader:    r,
		repo:      r.required("repo"),
		path:      r.optional("path"),
		commit:    r.optional("commit", "commit_sha"),
		bytes:     r.number(r.required("bytes")),
		rules:     r.number(r.required("rules")),
		checkable: r.number(r.required("checkable")),
		preTool:   r.number(r.required("pre_tool", "pre_tool_enforceable")),
		byType:    r.optional("by_type"),
		typeNames: slices.Sorted(slices.Values(stringsOf(data.CheckerTypes()))),
	}
	for _, name := range t.typeNames {
		t.types = append(t.types, r.number(r.optional(name, "by_type."+name)))
	}
	return t
}

// totalsLabel matches a spreadsheet's last row, whose sums pass every other check.
var totalsLabel = lazy(`(?i)^((grand |sub)?totals?|sum|all|overall)\s*(:|\(.*\))?$`)

// add reads the current row.
func (t *surveyTable) add() {
	if isBlank(t.field(t.repo)) {
		t.rejectBlank(t.repo)
	}
	f := data.SurveyedFile{
		Repo:      t.text(t.repo),
		Path:      cmp.Or(t.text(t.path), "AGENTS.md"),
		Commit:    t.text(t.commit),
		Bytes:     t.requiredCount(t.bytes),
		Rules:     t.requiredCount(t.rules),
		Checkable: t.requiredCount(t.checkable),
		PreTool:   t.requiredCount(t.preTool),
	}
	counts := make([]int, len(t.types))
	for i, c := range t.types {
		counts[i] = t.count(c).Value
	}
	t.addNested(counts)
	sum := 0
	for i, n := range counts {
		if sum += n; n > 0 {
			f.ByType = append(f.ByType, data.TypeCount{Type: t.typeNames[i], Rules: n})
		}
	}
	switch {
	case t.rejected():
	case totalsLabel().MatchString(f.Repo):
		t.reject("%s looks like a row of totals; remove it, or if it is a repository write it as OWNER/NAME", quote(f.Repo))
	case f.Checkable > f.Rules:
		t.reject("checkable is %d, which is more than the %s", f.Checkable, plural(f.Rules, "rule"))
	case f.PreTool > f.Checkable:
		t.reject("pre_tool is %d, which is more than the %s", f.PreTool, plural(f.Checkable, "checkable rule"))
	case sum != f.Checkable:
		t.reject("the rules by type add up to %d, but checkable is %d%s", sum, f.Checkable, t.absentTypes())
	default:
		t.files = append(t.files, surveyRow{f, t.line})
	}
}

// addNested adds by_type to counts. It is {"TYPE": N, ...} or [{"type": "TYPE", "rules": N}, ...].
func (t *surveyTable) addNested(counts []int) {
	s := t.field(t.byType)
	if isBlank(s) {
		return
	}
	if !isNested(s) {
		t.reject(`by_type %s is not JSON such as {"no_push": 1}`, quote(s))
		return
	}
	for name, n := range gjson.Parse(s).ForEach {
		if n.IsObject() {
			name, n = n.Get("type"), n.Get("rules")
		}
		i := slices.IndexFunc(t.typeNames, func(known string) bool { return fold(known) == fold(name.Str) })
		if i < 0 {
			t.reject("unknown type %s in by_type: %s", quote(name.Str), suggest.Hint(name.Str, t.typeNames))
			continue
		}
		counts[i] += t.countOf("by_type."+t.typeNames[i], fieldOf(n)).Value
	}
}

func (t *surveyTable) absentTypes() string {
	var absent []string
	for _, c := range t.types {
		if !c.present() {
			absent = append(absent, c.name)
		}
	}
	if len(absent) == 0 || t.byType.present() {
		return ""
	}
	return "; there is no column for " + strings.Join(absent, ", ")
}

// finish sorts the rows into the file.
func (t *surveyTable) finish() {
	slices.SortStableFunc(t.files, func(a, b surveyRow) int { return compareFiles(&a.SurveyedFile, &b.SurveyedFile) })
	for i, f := range t.files {
		if i > 0 && compareFiles(&t.files[i-1].SurveyedFile, &f.SurveyedFile) == 0 {
			t.problem(f.line, "duplicate of the file on line %d (%s); remove one", t.files[i-1].line, describeFile(&f.SurveyedFile))
		}
		t.file.Survey = append(t.file.Survey, f.SurveyedFile)
		t.file.surveyLines = append(t.file.surveyLines, f.line)
	}
}

func compareFiles(a, b *data.SurveyedFile) int {
	return cmp.Or(strings.Compare(a.Repo, b.Repo), strings.Compare(a.Path, b.Path))
}

func describeFile(f *data.SurveyedFile) string { return "repo=" + f.Repo + " path=" + f.Path }
