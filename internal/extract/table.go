package extract

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"

	"github.com/heed/heed/internal/phrasing"
)

func (d *document) table(table ast.Node, lead []string) {
	var columns []string
	contrasts := false
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		cells, line := make([]string, 0, row.ChildCount()), 0
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			if cells = append(cells, strings.ReplaceAll(d.plain(cell), `\|`, "|")); line == 0 && cell.Lines().Len() > 0 {
				line = d.lineAt(cell.Lines().At(0).Start)
			}
		}
		if row.Kind() == gfm.KindTableHeader {
			for _, cell := range cells {
				columns = append(columns, clip(cell, maxContext))
			}
			contrasts = slices.ContainsFunc(columns, namesWrong) && slices.ContainsFunc(columns, namesRight)
			d.source.mark(span{line, line}, "table header")
		} else if line > 0 {
			c := d.candidate([]sentence{{text: strings.Join(cells, " | "), span: span{line, line}}}, lead)
			c.Columns = columns
			if contrasts { // the columns alone say what is banned
				c.Headings, c.LeadIn = withoutBans(c.Headings), withoutBans(c.LeadIn)
			}
			d.take(c)
		}
	}
}

// labelCells names each cell of a row by its column, where the columns tell right from wrong.
func labelCells(s phrasing.Statement) string {
	cells, header := strings.Split(s.Text, " | "), strings.Join(s.Columns, " ")
	if len(cells) != len(s.Columns) || !bearsOn(header) && !slices.ContainsFunc(s.Columns, namesWrong) && !strings.Contains(strings.ToLower(header), "instead") {
		return s.Text
	}
	for i, column := range s.Columns {
		if column != "" {
			cells[i] = join(column, cells[i])
		}
	}
	return strings.Join(cells, " | ")
}
