package stats

import "math"

// A Stratum holds the runs that differ only in their arm, A or B.
// It is usable if both arms have data.
type Stratum struct {
	Cluster              int // any label; strata that share it are resampled together
	A, B                 Count
	ExcludedA, ExcludedB int // runs without an outcome, not counted in A and B
}

func (s Stratum) usable() bool { return !s.A.empty() && !s.B.empty() }

func (s Stratum) weight() int { return s.A.N + s.B.N }

// varies reports whether relabelling the stratum's runs can change its effect.
func (s Stratum) varies() bool {
	k := s.A.K + s.B.K
	return s.usable() && 0 < k && k < s.weight()
}

// weighted returns the stratum's difference in rates times its weight.
func (s Stratum) weighted() float64 {
	cross := float64(s.A.K*s.B.N - s.B.K*s.A.N)
	return cross * float64(s.weight()) / float64(s.A.N*s.B.N)
}

// An Estimate is a stratified difference in rates.
type Estimate struct {
	Effect   float64 // A minus B; 0 if no stratum is usable
	Strata   int     // usable strata
	Clusters int     // clusters with a usable stratum
	Weight   int     // runs in the usable strata
	A, B     Count   // the arms, pooled over the usable strata
	Warnings []Warning
}

// Difference returns the mean over usable strata of A's rate minus B's, each
// stratum weighted by its runs in the two arms.
func Difference(strata []Stratum) Estimate {
	var (
		e                    Estimate
		sum                  float64
		varies               bool
		excludedA, excludedB Count
		clusters             = map[int]bool{}
	)
	for _, s := range strata {
		excludedA = excludedA.Add(Count{s.ExcludedA, s.ExcludedA + s.A.N})
		excludedB = excludedB.Add(Count{s.ExcludedB, s.ExcludedB + s.B.N})
		if !s.usable() {
			continue
		}
		e.Strata++
		e.A, e.B = e.A.Add(s.A), e.B.Add(s.B)
		sum += s.weighted()
		varies = varies || s.varies()
		clusters[s.Cluster] = true
	}
	e.Clusters, e.Weight = len(clusters), e.A.N+e.B.N
	e.Effect = denoise(sum / float64(max(e.Weight, 1)))

	if !varies {
		e.Warnings = append(e.Warnings, NoVariation)
	}
	if e.Clusters < enoughClusters {
		e.Warnings = append(e.Warnings, FewClusters)
	}
	if max(e.A.Rate(), e.B.Rate()) >= ceilingRate {
		e.Warnings = append(e.Warnings, Ceiling)
	}
	gap := math.Abs(excludedA.Rate() - excludedB.Rate())
	if !excludedA.empty() && !excludedB.empty() && gap > maxExclusionGap+noise {
		e.Warnings = append(e.Warnings, UnequalExclusion)
	}
	return e
}
