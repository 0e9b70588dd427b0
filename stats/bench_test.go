package stats

import (
	"fmt"
	"testing"
)

func analyse(strata []Stratum) {
	Difference(strata)
	Permutation(strata, 10_000, 1)
	Exact(strata)
	Bootstrap(strata, 0.95, 10_000, 1)
}

// BenchmarkPublished times all nine contrasts. Target: 40 ms.
func BenchmarkPublished(b *testing.B) {
	for b.Loop() {
		for _, c := range publishedContrasts {
			analyse(c.strata)
		}
	}
}

// BenchmarkMillion times one contrast over a million runs. Target: 2 s for nine.
func BenchmarkMillion(b *testing.B) {
	for _, d := range []design{
		{40, 12_500, 12_500, 0, 0.1},
		{40, 18_750, 6250, 0.1, 0.1},
		{18_000, 28, 28, 0, 0.1},
		{18_000, 42, 14, 0.1, 0.1},
	} {
		b.Run(d.String(), func(b *testing.B) {
			strata := d.simulate(newRand(1))
			for b.Loop() {
				analyse(strata)
			}
		})
	}
}

// BenchmarkCoverage's target is 20 ms at 20 clusters.
func BenchmarkCoverage(b *testing.B) {
	for _, strata := range [][]Stratum{
		correctedRuleVsNone,
		design{2 * maxNested, 14, 14, 0.1, 0.1}.simulate(newRand(1)),
		design{18_000, 42, 14, 0.1, 0.1}.simulate(newRand(1)),
	} {
		b.Run(fmt.Sprint(len(strata)/2, "clusters"), func(b *testing.B) {
			for b.Loop() {
				Coverage(strata, 0.95, 1)
			}
		})
	}
}

// BenchmarkExact also reports the share of noisy tables that get an answer.
func BenchmarkExact(b *testing.B) {
	for _, d := range []design{
		{40, 14, 14, 0, 0.1},
		{40, 14, 14, 0.03, 0.1},
		{40, 14, 14, 0.06, 0.1},
		{40, 14, 14, 0.1, 0.1},
		{40, 42, 14, 0.01, 0.1},
		{40, 42, 14, 0.03, 0.1},
		{40, 42, 14, 0.1, 0.1},
		{4, 20_000, 20_000, 0.1, 0.1},
	} {
		b.Run(d.String(), func(b *testing.B) {
			rng, answered := newRand(1), Count{}
			for b.Loop() {
				if _, ok := Exact(d.simulate(rng)); ok {
					answered.K++
				}
				answered.N++
			}
			b.ReportMetric(answered.Rate(), "answered")
		})
	}
}

func (d design) String() string {
	return fmt.Sprintf("%dx(%d+%d),excluded=%g", d.strata, d.a, d.b, d.excluded)
}
