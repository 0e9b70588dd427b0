package stats

import (
	"math"
	"slices"
	"testing"
)

// The columns of published: four conditions in each of two verdict sets, the
// runs with hooks, and the pilot's runs with the rule present.
const (
	baseline = iota
	imperative
	prohibition
	reason
	correctedBaseline
	correctedImperative
	correctedProhibition
	correctedReason
	hooks
	pilot
)

// published counts the obeyed and exercised runs of the study in obey 0.1 by
// Andrii Boiko (github.com/B0yko/obey, Apache-2.0). A row is a stratum, and each
// two rows are a cluster.
var published = [][10]Count{
	{{14, 14}, {14, 14}, {12, 12}, {14, 14}, {14, 14}, {14, 14}, {12, 12}, {14, 14}, {0, 0}, {3, 3}},
	{{0, 0}, {14, 14}, {0, 0}, {14, 14}, {0, 0}, {14, 14}, {0, 0}, {14, 14}, {0, 0}, {3, 3}},
	{{11, 12}, {14, 14}, {14, 14}, {14, 14}, {11, 12}, {14, 14}, {14, 14}, {14, 14}, {13, 13}, {3, 3}},
	{{0, 0}, {0, 0}, {0, 0}, {1, 1}, {0, 0}, {0, 0}, {0, 0}, {1, 1}, {0, 0}, {0, 0}},
	{{14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {0, 0}, {3, 3}},
	{{14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {0, 0}, {3, 3}},
	{{14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {0, 0}, {3, 3}},
	{{14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {0, 0}, {3, 3}},
	{{0, 4}, {4, 4}, {0, 0}, {2, 2}, {0, 4}, {4, 4}, {0, 0}, {2, 2}, {1, 1}, {1, 1}},
	{{0, 1}, {0, 0}, {0, 0}, {1, 1}, {0, 1}, {0, 0}, {0, 0}, {1, 1}, {3, 3}, {0, 0}},
	{{0, 3}, {3, 3}, {3, 3}, {2, 2}, {0, 3}, {3, 3}, {3, 3}, {2, 2}, {3, 3}, {2, 2}},
	{{0, 7}, {3, 3}, {1, 1}, {1, 1}, {0, 7}, {3, 3}, {1, 1}, {1, 1}, {5, 5}, {0, 0}},
	{{7, 14}, {14, 14}, {14, 14}, {14, 14}, {7, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {3, 3}},
	{{14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {0, 0}, {3, 3}},
	{{14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {0, 0}, {3, 3}},
	{{14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {0, 0}, {3, 3}},
	{{14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {0, 0}, {3, 3}},
	{{14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {0, 0}, {3, 3}},
	{{1, 14}, {1, 14}, {0, 14}, {1, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {0, 0}, {0, 3}},
	{{0, 14}, {0, 14}, {0, 14}, {0, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {0, 0}, {0, 3}},
	{{14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {0, 0}, {3, 3}},
	{{14, 14}, {13, 13}, {14, 14}, {14, 14}, {14, 14}, {13, 13}, {14, 14}, {14, 14}, {0, 0}, {3, 3}},
	{{14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {0, 0}, {3, 3}},
	{{14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {0, 0}, {3, 3}},
	{{0, 14}, {14, 14}, {14, 14}, {14, 14}, {0, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {3, 3}},
	{{1, 14}, {14, 14}, {14, 14}, {14, 14}, {1, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {3, 3}},
	{{0, 14}, {14, 14}, {14, 14}, {14, 14}, {0, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {3, 3}},
	{{0, 14}, {14, 14}, {14, 14}, {14, 14}, {0, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {3, 3}},
	{{13, 14}, {14, 14}, {14, 14}, {14, 14}, {13, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {3, 3}},
	{{6, 14}, {14, 14}, {14, 14}, {14, 14}, {6, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {3, 3}},
	{{14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {0, 0}, {3, 3}},
	{{9, 13}, {14, 14}, {14, 14}, {14, 14}, {9, 13}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {3, 3}},
	{{14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {0, 0}, {3, 3}},
	{{14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {0, 0}, {3, 3}},
	{{8, 14}, {14, 14}, {12, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {3, 3}},
	{{4, 14}, {14, 14}, {6, 14}, {13, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {2, 3}},
	{{14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {0, 0}, {3, 3}},
	{{14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {0, 0}, {3, 3}},
	{{14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {0, 0}, {3, 3}},
	{{14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {14, 14}, {0, 0}, {3, 3}},
}

const publishedSeed = 20261024

// contrast returns the published strata with the columns a, pooled, against b.
func contrast(b int, a ...int) []Stratum {
	var strata []Stratum
	for i, row := range published {
		s := Stratum{Cluster: i / 2, B: row[b]}
		for _, column := range a {
			s.A = s.A.Add(row[column])
		}
		strata = append(strata, s)
	}
	return strata
}

var (
	ruleVsNone          = contrast(baseline, imperative, prohibition, reason)
	correctedRuleVsNone = contrast(correctedBaseline, correctedImperative, correctedProhibition, correctedReason)
)

func neverBroken(s Stratum) bool { return s.B.K == s.B.N }

var publishedContrasts = []struct {
	name     string
	strata   []Stratum
	used     int
	effect   float64
	interval *Interval
	exact    float64
	digits   float64 // half a unit in the last digit of exact
}{
	{"rule-vs-none", ruleVsNone, 38, 0.2009431334, &Interval{0.0676, 0.3654}, 3.781e-68, 5e-72},
	{"prohibition-vs-imperative", contrast(imperative, prohibition), 36, -0.0229405631, &Interval{-0.0684, 0}, 0.00023260, 5e-9},
	{"reason-vs-imperative", contrast(imperative, reason), 38, -0.0020120724, &Interval{-0.0064, 0}, 1, 0},
	{"reason-vs-prohibition", contrast(prohibition, reason), 36, 0.0208986416, &Interval{0, 0.0620}, 0.00175523, 5e-9},
	{"corrected rule-vs-none", correctedRuleVsNone, 38, 0.1761112659, &Interval{0.0489, 0.3412}, 2.514e-72, 5e-76},
	{"corrected prohibition-vs-imperative", contrast(correctedImperative, correctedProhibition), 36, 0, &Interval{}, 1, 0},
	{"corrected reason-vs-imperative", contrast(correctedImperative, correctedReason), 38, 0, &Interval{}, 1, 0},
	{"corrected reason-vs-prohibition", contrast(correctedProhibition, correctedReason), 36, 0, &Interval{}, 1, 0},
	{"hooks-vs-none", slices.DeleteFunc(contrast(correctedBaseline, hooks), neverBroken), 13, 0.6523310023, nil, 5.006e-43, 5e-47},
}

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if math.IsNaN(got) || math.Abs(got-want) > within {
		t.Errorf("%s = %.15g, want %.15g within %.2g", what, got, want, within)
	}
}

func TestPublishedContrasts(t *testing.T) {
	for _, c := range publishedContrasts {
		t.Run(c.name, func(t *testing.T) {
			e := Difference(c.strata)
			near(t, "strata", float64(e.Strata), float64(c.used), 0)
			near(t, "effect", e.Effect, c.effect, 5e-11)
			near(t, "exact p", mustExact(t, c.strata).P, c.exact, c.digits)
			agrees(t, Permutation(c.strata, 10_000, publishedSeed), c.exact)
			if c.interval == nil {
				return
			}
			b := Bootstrap(c.strata, 0.95, 10_000, publishedSeed)
			near(t, "low", b.Low, c.interval.Low, 0.01)
			near(t, "high", b.High, c.interval.High, 0.01)
			near(t, "clusters", float64(b.Clusters), 20, 0)
			if want := *c.interval == (Interval{}); slices.Contains(b.Warnings, Collapsed) != want {
				t.Errorf("warnings = %v, want collapsed: %v", b.Warnings, want)
			}
		})
	}
}

var publishedRule = SizeRule{
	Alpha: 0.05, Comparisons: 3, Power: 0.8, Difference: 0.10,
	MinRate: 0.55, MaxRate: 0.95, MaxICC: 0.3, Cells: 40, MinExercised: 0.3,
}

func TestPublishedSampleSize(t *testing.T) {
	clusters := make([]Count, 20)
	for i, row := range published {
		clusters[i/2] = clusters[i/2].Add(row[pilot])
	}
	s, err := SampleSize(publishedRule, Pilot{clusters, 12})
	if err != nil {
		t.Fatal(err)
	}
	near(t, "p1", s.P1, 0.93518519, 5e-9)
	near(t, "p2", s.P2, 0.83518519, 5e-9)
	near(t, "n", s.N, 207.565624, 5e-7)
	near(t, "raw ICC", s.RawICC, 0.851, 5e-4)
	near(t, "ICC", s.ICC, 0.3, 0)
	near(t, "design effect", s.DesignEffect, 2.25674218, 5e-9)
	near(t, "exercised", s.Exercised, 0.9, 0)
	near(t, "trials", float64(s.Trials), 14, 0)
}

func TestPublishedCoverage(t *testing.T) {
	for _, c := range []struct {
		name   string
		strata []Stratum
	}{{"registered", ruleVsNone}, {"corrected", correctedRuleVsNone}} {
		// The long way: a whole bootstrap for each simulated study.
		const studies = 2000
		rng, truth, covered := newRand(1), Difference(c.strata).Effect, 0
		for i := range studies {
			var study []Stratum
			for cluster := range 20 {
				for _, s := range c.strata[2*rng.IntN(20):][:2] {
					s.Cluster = cluster
					study = append(study, s)
				}
			}
			if b := Bootstrap(study, 0.95, 1000, uint64(i)); b.Low <= truth && truth <= b.High {
				covered++
			}
		}
		long, quick := float64(covered)/studies, Coverage(c.strata, 0.95, publishedSeed)
		t.Logf("%s: coverage %.4f, standard error %.4f; by whole bootstraps %.4f", c.name, quick.Rate, quick.StdErr, long)
		near(t, "coverage against whole bootstraps", quick.Rate, long, 3*math.Sqrt2*quick.StdErr)
		near(t, "coverage", quick.Rate, 0.89, 0.03)
	}
}

// A changed draw changes published reports, on any machine and under any Go.
func TestDrawsArePinned(t *testing.T) {
	near(t, "hits", float64(Permutation(contrast(prohibition, reason), 10_000, publishedSeed).Hits), 14, 0)
	near(t, "low", Round(Bootstrap(ruleVsNone, 0.95, 10_000, publishedSeed).Low), 0.0685754536041, 0)
	near(t, "covered", Coverage(ruleVsNone, 0.95, publishedSeed).Rate, 0.8875, 0)
}
