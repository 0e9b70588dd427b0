package stats

import (
	"math"
	"math/bits"
	"slices"
)

// A Simulated is a share measured over simulated studies.
type Simulated struct {
	Rate    float64
	StdErr  float64 // of Rate, from the finite number of studies
	Studies int     // 0 if there was nothing to simulate
}

const (
	// maxNested is the most clusters for which Coverage bootstraps each study.
	maxNested = 64

	minStudies, maxStudies = 100, 2000
	// coveragePicks is the work that the studies' own clusters may take.
	coveragePicks = 5_000_000
)

// Coverage estimates how often the interval of [Bootstrap] holds the true
// effect, if the observed clusters were the whole population. Each simulated
// study draws as many clusters from them as there are.
//
// If no two clusters differ in effect there is nothing to learn, and it
// simulates no study.
func Coverage(strata []Stratum, level float64, seed uint64) Simulated {
	p := newPopulation(strata)
	if !p.varies() {
		return Simulated{}
	}
	covers := p.coversByResampling
	if len(p.clusters) > maxNested {
		covers = p.coversByExpansion
	}
	studies := min(max(coveragePicks/len(p.clusters), minStudies), maxStudies)
	return p.simulate(covers, level, studies, newStream(seed, forCoverage))
}

// A coverTest reports whether a study's interval holds the population's effect.
type coverTest func(study []cluster, level float64, s stream) (bool, stream)

func (p population) simulate(covers coverTest, level float64, studies int, s stream) Simulated {
	covered := Count{}
	study := make([]cluster, len(p.clusters))
	for covered.N < studies {
		for i := range study {
			var random uint64
			s, random = s.next()
			j, _ := bits.Mul64(random, uint64(len(study)))
			study[i] = p.clusters[j]
		}
		if !slices.ContainsFunc(study, func(c cluster) bool { return c.weight > 0 }) {
			continue
		}
		var ok bool
		if ok, s = covers(study, level, s); ok {
			covered.K++
		}
		covered.N++
	}
	return Simulated{covered.Rate(), shareError(covered.Rate(), studies), studies}
}

// coversByResampling uses that a percentile interval holds a value exactly when
// enough resamples fall on each side of it. Most studies show that in a few dozen.
func (p population) coversByResampling(study []cluster, level float64, s stream) (bool, stream) {
	// The kth smallest of n-1 draws has k/n of the distribution below it on
	// average, so few draws add noise but next to no bias: 10 of 399 at 95%.
	tail := alpha(level) / 2
	n := min(math.Round(10/tail), 4000)
	enough := max(1, int(math.Round(tail*n)))

	truth, r := p.effect(p.total), resampler{all: study}
	below, above := 0, 0
	for range int(n) - 1 {
		var total cluster
		total, s = r.draw(s)
		gap := p.effect(total) - truth
		if gap < noise {
			below++
		}
		if gap > -noise {
			above++
		}
		if min(below, above) >= enough {
			return true, s
		}
	}
	return false, s
}

// coversByExpansion takes the bootstrap's quantiles from its first three
// cumulants (Cornish-Fisher), which needs one pass over the study. A resample's
// effect is above the truth exactly when its residuals add up to more than 0.
func (p population) coversByExpansion(study []cluster, level float64, s stream) (bool, stream) {
	truth := p.effect(p.total) * p.unit
	var total, squares, cubes float64
	for _, c := range study {
		r := float64(c.sum) - float64(truth*float64(c.weight))
		total, squares, cubes = total+r, squares+float64(r*r), cubes+float64(r*r*r)
	}
	mean := total / float64(len(study))
	variance := squares - float64(mean*total)
	if variance <= 1e-9*squares {
		return denoise(mean/p.unit) == 0, s
	}
	third := cubes - float64(3*mean*squares) + float64(2*mean*mean*total)
	z := Round(critical(level))
	centre := total + third/variance*(float64(z*z)-1)/6
	return math.Abs(centre) <= z*math.Sqrt(variance), s
}
