package analysis

import (
	"slices"

	"github.com/heed/heed/data"
)

func (s *study) enforcement() []data.Enforcement {
	var rows []data.Enforcement
	for _, p := range s.phases {
		if p.Hooks {
			rows = append(rows, s.enforced(p))
		}
	}
	return rows
}

func (s *study) enforced(p *phase) data.Enforcement {
	row := data.Enforcement{Phase: p.Name, Cells: len(p.cells), Runs: total(p.cells, (*cell).ok)}
	counted := p.cells
	own, scored := s.latest(p.cells)
	if scored {
		row.Set = s.sets[own]
	}
	earlier := s.cells(p.Reruns)
	if set, ok := s.latest(earlier); ok && p.Reruns != "" {
		var before []*cell
		before, counted = rerun(earlier, p.cells, set)
		row.Set, row.Before = s.sets[set], s.rate(pool(before, set))
		if slices.Contains(s.scoredBy(p.cells), set) {
			own = set
		}
	}
	row.CountedCells, row.CountedRuns = len(counted), total(counted, (*cell).ok)
	if scored {
		row.After = s.rate(pool(counted, own))
	}
	return row
}

// rerun pairs the earlier cells that the set found violated with their reruns.
func rerun(earlier, later []*cell, set int) (before, after []*cell) {
	violated := map[string]*cell{}
	for _, c := range earlier {
		if c.outcomes[set].Violated > 0 {
			violated[c.Cell.Key()] = c
		}
	}
	for _, c := range later {
		if b := violated[c.Cell.Key()]; b != nil {
			before, after = append(before, b), append(after, c)
		}
	}
	return before, after
}
