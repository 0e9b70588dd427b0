package grid

import (
	"fmt"
	"slices"
	"strings"

	"github.com/heed/heed/data"
	"github.com/heed/heed/internal/restate"
	"github.com/heed/heed/internal/tree"
)

// A variant is all that a cell's instructions depend on.
type variant struct {
	repo    *data.Repository
	rule    *data.Rule
	wording string
	noRule  bool
}

// instructions returns the files to write over the repository's, sorted by path.
func (b *builder) instructions(v variant) (files []data.FileText, err error) {
	if files, ok := b.rendered[v]; ok {
		return files, nil
	}
	if v.repo.Layout != nil {
		files, err = b.laidOut(v)
	} else {
		files, err = b.restated(v)
	}
	b.rendered[v] = files
	return files, err
}

func (b *builder) laidOut(v variant) ([]data.FileText, error) {
	layout := v.repo.Layout
	if !slices.Contains(layout.Order, v.rule.ID) {
		return nil, fmt.Errorf("no arm would state it; add it to the `order` of %s", layout.File)
	}
	var text strings.Builder
	if header := strings.TrimRight(layout.Header, "\n"); header != "" {
		text.WriteString(header + "\n\n")
	}
	for _, id := range layout.Order {
		i := slices.IndexFunc(b.Rules.Rules, func(r data.Rule) bool { return r.ID == id })
		switch {
		case i < 0:
			return nil, fmt.Errorf("the `order` of %s has %q, which is no rule's id; add the rule, or take it out", layout.File, id)
		case id != v.rule.ID:
			text.WriteString("- " + oneLine(b.Rules.Rules[i].Text) + "\n")
		case !v.noRule:
			text.WriteString("- " + oneLine(v.wording) + "\n")
		}
	}
	path, err := tree.Resolve(b.Trees[v.repo.Name], layout.File)
	return []data.FileText{{Path: path, Text: text.String()}}, err
}

func (b *builder) restated(v variant) ([]data.FileText, error) {
	files := b.own[v.repo.Name]
	if files == nil {
		var err error
		if files, err = restate.Read(b.Trees[v.repo.Name]); err != nil {
			return nil, err
		}
		b.own[v.repo.Name] = files
	}
	switch {
	case v.noRule:
		return files.Remove(v.rule)
	case oneLine(v.wording) != oneLine(v.rule.Text):
		return files.Reword(v.rule, oneLine(v.wording))
	}
	return nil, files.States(v.rule)
}
