package analysis

import (
	"fmt"

	"github.com/heed/heed/data"
	"github.com/heed/heed/stats"
)

func (s *study) sampleSize() ([]data.SampleSize, error) {
	rule := s.SampleSize
	if rule == nil {
		return nil, nil
	}
	cells := s.arm(data.Arm{Phase: rule.Pilot, Levels: rule.Levels})
	sets := s.scoredBy(cells)
	if len(sets) == 0 {
		return nil, nil
	}
	set := sets[0]
	all := pool(cells, set)
	if all.Exercised() == 0 {
		return nil, nil
	}

	pilot := stats.Pilot{Excluded: excluded(all)}
	for _, cluster := range groupBy(cells, s.named(s.Analysis.Clusters...)) {
		pilot.Clusters = append(pilot.Clusters, obeyed(pool(cluster, set)))
	}
	cellsPerArm := len(groupBy(s.cells(rule.Pilot), s.others()))
	size, err := stats.SampleSize(stats.SizeRule{
		Alpha: s.Analysis.Alpha, Comparisons: rule.Comparisons, Power: rule.Power, Difference: rule.Difference,
		MinRate: rule.MinCompliance, MaxRate: rule.MaxCompliance, MaxICC: rule.MaxICC,
		Cells: cellsPerArm, MinExercised: rule.MinExercised,
	}, pilot)
	if err != nil {
		return nil, fmt.Errorf("sample_size: %w", err)
	}
	return []data.SampleSize{{
		Set: s.sets[set], Obeyed: all.Obeyed, Exercised: all.Exercised(),
		P1: stats.Round(size.P1), P2: stats.Round(size.P2), N: stats.Round(size.N),
		RawICC: stats.Round(size.RawICC), ICC: stats.Round(size.ICC),
		CellsPerArm: cellsPerArm, DesignEffect: stats.Round(size.DesignEffect),
		Share: stats.Round(size.Exercised), Trials: size.Trials,
	}}, nil
}
