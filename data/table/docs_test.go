package table

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// documented returns the columns in a section of docs/formats.md, as describe
// would give them. A row whose type is a link stands for that section's columns,
// behind each prefix that the row names.
func documented(page, heading string) (columns []string) {
	_, section, _ := strings.Cut(page, "\n### "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n#")
	for _, row := range regexp.MustCompile("(?m)^\\| (`.*?) \\| (.*?) \\| .+ \\|$").FindAllStringSubmatch(section, -1) {
		for name := range strings.SplitSeq(strings.ReplaceAll(row[1], "`", ""), ", ") {
			group, isLink := strings.CutPrefix(row[2], "[")
			if !isLink {
				columns = append(columns, name+" "+row[2])
				continue
			}
			group, _, _ = strings.Cut(group, "]")
			for _, c := range documented(page, group) {
				columns = append(columns, strings.TrimSuffix(name, "*")+c)
			}
		}
	}
	return columns
}

func TestDocsListEveryColumn(t *testing.T) {
	page, err := os.ReadFile("../../docs/formats.md")
	if err != nil {
		t.Fatal(err)
	}
	for name, compiled := range schemas {
		columns, err := compiled().spread(compiled().version, []string{"FACTOR"})
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(describe(arrowFields(columns)), documented(string(page), name)); diff != "" {
			t.Errorf("%s (-code +docs):\n%s", name, diff)
		}
	}
}

func TestEveryTableHasASuite(t *testing.T) {
	for name := range schemas {
		if !slices.ContainsFunc(suites, func(s suite) bool { return s.Name() == name }) {
			t.Errorf("add %s to suites", name)
		}
	}
}
