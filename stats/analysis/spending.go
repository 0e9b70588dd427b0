package analysis

import "github.com/heed/heed/data"

func (s *study) spending() []data.Spending {
	var rows []data.Spending
	for _, p := range s.phases {
		rows = append(rows, data.Spending{Phase: p.Name, Usage: usage(p.cells)})
		if p.Name != s.Analysis.Phase {
			continue
		}
		for _, f := range s.factors {
			for _, cells := range f.byLevel(p.cells) {
				rows = append(rows, data.Spending{Phase: p.Name, Cell: cells[0].Cell.Only(f.Name), Usage: usage(cells)})
			}
		}
	}
	return rows
}

func usage(cells []*cell) data.Usage {
	var u data.Usage
	for _, c := range cells {
		u = u.Plus(c.Usage)
	}
	roundUsage(&u)
	return u
}
