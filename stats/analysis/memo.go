package analysis

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/heed/heed/data"
)

// A memo holds estimates by all that decides them, short of Holm's adjustment.
type memo map[[sha256.Size]byte]data.Estimate

// key also sets the comparison's pooled arms.
func (c *comparison) key() [sha256.Size]byte {
	a := c.study.Analysis
	strata, _ := c.stratify()
	b := fmt.Appendln(nil, c.seed(), a.Level, a.PValue, a.Permutations, a.Resamples)
	for _, s := range strata {
		for _, n := range [...]int{s.Cluster, s.A.K, s.A.N, s.B.K, s.B.N, s.ExcludedA, s.ExcludedB} {
			b = binary.AppendVarint(b, int64(n))
		}
	}
	return sha256.Sum256(b)
}

// recall starts a memo from what [Analyse] made of a plan and counts.
func recall(plan *data.Plan, counts data.Counts, estimates []data.Estimate) (memo, error) {
	s, err := newStudy(plan, counts)
	if err != nil {
		return nil, err
	}
	m := memo{}
	for _, c := range s.comparisons() {
		if i := slices.IndexFunc(estimates, func(e data.Estimate) bool { return e.Contrast == c.Contrast && e.Set == c.Set }); i >= 0 {
			m[c.key()] = estimates[i]
		}
	}
	return m, nil
}

// estimates gives each contrast under the first of the sets that scored both its arms.
func (m memo) estimates(ctx context.Context, s *study, sets []string) ([]data.Estimate, error) {
	s.Plan = EverySet(s.Plan)
	all := s.comparisons()
	var chosen []*comparison
	for _, contrast := range s.Analysis.Contrasts {
		for _, set := range sets {
			if i := slices.IndexFunc(all, func(c *comparison) bool { return c.Contrast == contrast.ID && c.Set == set }); i >= 0 {
				chosen = append(chosen, all[i])
				break
			}
		}
	}
	// Holm's adjustment needs the rest of a chosen contrast's family, under the same set.
	needed := filter(all, func(c *comparison) bool {
		return slices.ContainsFunc(chosen, func(d *comparison) bool { return c.family() == d.family() })
	})
	for _, c := range needed {
		key := c.key()
		if e, ok := m[key]; ok {
			e.Contrast, e.Set, e.Treatment, e.Control = c.Contrast, c.Set, c.Treatment, c.Control
			c.Estimate = e
		} else if err := c.run(ctx); err != nil {
			return nil, err
		}
		m[key] = c.Estimate
	}
	adjust(filter(needed, (*comparison).estimated), s.Analysis.Alpha)
	var estimates []data.Estimate
	for _, c := range filter(chosen, (*comparison).estimated) {
		estimates = append(estimates, c.Estimate)
	}
	return estimates, nil
}

// EverySet returns the plan with no contrast kept to the latest set, for comparing sets.
func EverySet(plan *data.Plan) *data.Plan {
	plan = clonePlan(plan)
	for i := range plan.Analysis.Contrasts {
		plan.Analysis.Contrasts[i].LatestOnly = false
	}
	return plan
}
