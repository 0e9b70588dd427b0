package analysis

import (
	"math"
	"slices"

	"github.com/heed/heed/data"
	"github.com/heed/heed/stats"
)

// Each recoding counts the excluded runs of an arm as obeyed or as violated.
var recodings = []struct {
	variant            data.Variant
	treatment, control data.Outcome
}{
	{data.ExcludedObeyed, data.Obeyed, data.Obeyed},
	{data.ExcludedViolated, data.Violated, data.Violated},
	{data.WorstCase, data.Violated, data.Obeyed},
	{data.BestCase, data.Obeyed, data.Violated},
}

func (c *comparison) recodings(strata []stats.Stratum) []data.Sensitivity {
	var rows []data.Sensitivity
	recoded := make([]stats.Stratum, len(strata))
	for _, r := range recodings {
		for i, s := range strata {
			recoded[i] = stats.Stratum{A: include(s.A, s.ExcludedA, r.treatment), B: include(s.B, s.ExcludedB, r.control)}
		}
		d := stats.Difference(recoded)
		rows = append(rows, data.Sensitivity{Contrast: c.Contrast, Set: c.Set, Variant: r.variant, Strata: d.Strata, Effect: stats.Round(d.Effect)})
	}
	return rows
}

func include(c stats.Count, runs int, as data.Outcome) stats.Count {
	if as == data.Obeyed {
		c.K += runs
	}
	c.N += runs
	return c
}

// A share is what some strata contribute to the weighted mean.
type share struct {
	sum            float64
	weight, strata int
}

func (a share) plus(b share) share {
	return share{a.sum + b.sum, a.weight + b.weight, a.strata + b.strata}
}

func (a share) effect() float64 {
	// Terms that cancel leave about this much, which must not give 0 a sign.
	const noise = 1e-13
	if effect := a.sum / float64(a.weight); math.Abs(effect) >= noise {
		return stats.Round(effect)
	}
	return 0
}

// leaveOneOut adds up the levels before and after each one, which takes one pass
// over the strata however many levels there are.
func (c *comparison) leaveOneOut(strata []stats.Stratum, sites []*cell) []data.Sensitivity {
	f, ok := c.study.leaveOut()
	if !ok {
		return nil
	}
	byLevel := make([][]stats.Stratum, len(f.Levels))
	var unlabelled []stats.Stratum
	for i, s := range strata {
		if level := sites[i].levels[f.index]; level == absent {
			unlabelled = append(unlabelled, s)
		} else {
			byLevel[level] = append(byLevel[level], s)
		}
	}
	own, after := make([]share, len(byLevel)), make([]share, len(byLevel)+1)
	for i, level := range slices.Backward(byLevel) {
		own[i] = shareOf(level)
		after[i] = own[i].plus(after[i+1])
	}

	rows := make([]data.Sensitivity, 0, len(f.Levels))
	before := shareOf(unlabelled)
	for i, level := range f.Levels {
		if rest := before.plus(after[i+1]); byLevel[i] != nil && rest.strata > 0 {
			rows = append(rows, data.Sensitivity{
				Contrast: c.Contrast, Set: c.Set, Variant: data.LeaveOneOut, Without: level, Strata: rest.strata, Effect: rest.effect(),
			})
		}
		before = before.plus(own[i])
	}
	return rows
}

func shareOf(strata []stats.Stratum) share {
	d := stats.Difference(strata)
	return share{float64(d.Effect * float64(d.Weight)), d.Weight, d.Strata}
}

func (s *study) leaveOut() (factor, bool) {
	if f := s.named(s.Analysis.LeaveOut); len(f) > 0 {
		return f[0], true
	}
	return factor{}, false
}

// effectIf returns the effect under one of the recodings.
func (c *comparison) effectIf(v data.Variant) float64 {
	return c.recoded[slices.IndexFunc(c.recoded, func(row data.Sensitivity) bool { return row.Variant == v })].Effect
}
