// Package stats compares rates of success between two arms of a stratified,
// clustered experiment.
//
// It works on counts and does no I/O. Random draws depend on the seed and the
// data alone. Results carry [Warning] codes for the reader, and data too thin
// to say anything give the least informative answer (no effect, p = 1, the
// widest interval), never a NaN.
//
// The package doesn't choose an analysis or judge significance: a study's plan
// does. A level is a confidence level, such as 0.95.
package stats

import (
	"math"
	"strconv"
)

// A Count is K successes in N runs. Unless 0 <= K <= N it holds no data.
type Count struct{ K, N int }

// Rate returns K/N, or 0 for a count without data.
func (c Count) Rate() float64 {
	if c.empty() {
		return 0
	}
	return float64(c.K) / float64(c.N)
}

// Add returns the two counts pooled.
func (c Count) Add(d Count) Count { return Count{c.K + d.K, c.N + d.N} }

func (c Count) empty() bool { return c.N <= 0 || c.K < 0 || c.K > c.N }

// An Interval is a closed range of values.
type Interval struct{ Low, High float64 }

// A Warning is a reason to read a result with care. Its value is a stable code.
type Warning string

const (
	// NoVariation means that no stratum in use holds both a success and a
	// failure, so the effect is 0 and p is 1 however the runs are labelled.
	NoVariation Warning = "no_variation"
	// FewClusters means that fewer than 30 clusters carry weight, so a
	// bootstrap interval tends to be too narrow.
	FewClusters Warning = "few_clusters"
	// Ceiling means that at least one arm succeeds in 95% of its runs or more,
	// which leaves little room to show a gain.
	Ceiling Warning = "ceiling"
	// UnequalExclusion means that the arms' shares of excluded runs differ by
	// more than 5 points, so the runs that remain may not be comparable.
	UnequalExclusion Warning = "unequal_exclusion"
	// Collapsed means that a bootstrap interval has no width. That shows a lack
	// of variation between clusters, not certainty.
	Collapsed Warning = "collapsed"
)

const (
	enoughClusters  = 30
	ceilingRate     = 0.95
	maxExclusionGap = 0.05

	// noise is the size below which a difference of rates is rounding error.
	noise = 1e-13
)

// Round rounds x to 12 significant digits, which hides the last bits in which
// processors differ. It never returns a negative zero.
func Round(x float64) float64 {
	rounded, err := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 11, 64), 64)
	if err != nil {
		return x
	}
	if rounded == 0 {
		return 0
	}
	return rounded
}

// denoise returns 0 for what is left when rounded terms cancel, so that no
// effect of zero is given a sign.
func denoise(effect float64) float64 {
	if math.Abs(effect) < noise {
		return 0
	}
	return effect
}

func clamp(x, low, high float64) float64 { return min(max(x, low), high) }

// alpha returns 1 - level, kept where every quantile is finite.
func alpha(level float64) float64 {
	if math.IsNaN(level) {
		return 1
	}
	return clamp(1-level, 1e-15, 1)
}

// shareError returns the standard error of a share p seen in n random draws.
func shareError(p float64, n int) float64 {
	return math.Sqrt(p * (1 - p) / float64(max(n, 1)))
}
