package stats

import "slices"

// A Resampled is a bootstrap interval.
type Resampled struct {
	Interval
	Clusters int // clusters resampled, with or without a usable stratum
	Warnings []Warning
}

// Bootstrap returns the percentile interval for the effect of [Difference],
// resampling whole clusters. Every cluster named in strata takes part, even one
// with no usable stratum; a resample of only those is drawn again. The order of
// the strata and the clusters' labels don't matter.
//
// With no usable stratum, or no draws, the interval is -1 to 1.
func Bootstrap(strata []Stratum, level float64, draws int, seed uint64) Resampled {
	p := newPopulation(strata)
	result := Resampled{Interval: Interval{-1, 1}, Clusters: len(p.clusters)}
	if p.total.weight == 0 || draws <= 0 {
		return result
	}
	effects := []float64{p.effect(p.total)}
	if p.varies() {
		effects = make([]float64, draws)
		r, s := newResampler(p.clusters), newStream(seed, forBootstrap)
		for i := range effects {
			var total cluster
			total, s = r.draw(s)
			effects[i] = p.effect(total)
		}
		slices.Sort(effects)
	}
	tail := float64(alpha(level) / 2)
	result.Low, result.High = denoise(quantile(effects, tail)), denoise(quantile(effects, 1-tail))
	if denoise(result.High-result.Low) == 0 {
		result.Warnings = []Warning{Collapsed}
	}
	return result
}

// varies reports whether resamples can differ in their effect.
func (p population) varies() bool {
	return slices.ContainsFunc(p.clusters, func(c cluster) bool {
		return c.weight > 0 && denoise(p.effect(c)-p.effect(p.total)) != 0
	})
}

// quantile interpolates linearly between order statistics, as numpy and R do by default.
func quantile(sorted []float64, q float64) float64 {
	rank := float64(q * float64(len(sorted)-1))
	i := int(rank)
	low, high := sorted[i], sorted[min(i+1, len(sorted)-1)]
	return low + float64((rank-float64(i))*(high-low))
}
