package stats

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/stat/distuv"
)

// A Design is an experiment that has yet to be run, and how it will be analysed.
type Design struct {
	Strata []PlannedStratum
	Alpha  float64 // the test rejects at or below it
	Draws  int     // of [Permutation]
	Exact  bool    // [Exact] is preferred to it
	Level  float64 // of [Bootstrap]
}

// A PlannedStratum is a [Stratum] before its runs.
type PlannedStratum struct {
	Cluster   int
	A, B      int     // runs planned in each arm
	Exercised float64 // a run's chance of having an outcome
}

// A Scenario is what a simulation takes to be true. Arm B succeeds at the rate
// Baseline everywhere. Arm A's rate is drawn for each cluster from the beta
// distribution with mean Baseline+Effect and standard deviation Spread.
type Scenario struct{ Baseline, Effect, Spread float64 }

// Possible reports whether both arms' mean rates lie from 0 to 1.
func (s Scenario) Possible() bool {
	mean := s.Baseline + s.Effect
	return 0 <= s.Baseline && s.Baseline <= 1 && -noise <= mean && mean <= 1+noise
}

func (s Scenario) mean() float64 { return clamp(s.Baseline+s.Effect, 0, 1) }

// spread returns as much of Spread as there is room for. The limit, √(m(1-m)),
// would put every cluster at 0 or 1, which no beta distribution does.
func (s Scenario) spread() float64 {
	m := s.mean()
	if spread := min(s.Spread, 0.9*math.Sqrt(denoise(m*(1-m)))); spread > 1e-6 {
		return spread
	}
	return 0
}

// Chances say how often a design finds an effect. A finding of the wrong sign
// doesn't count, unless the effect is 0.
type Chances struct {
	Test     Simulated // the permutation test rejects
	Interval Simulated // the bootstrap interval leaves out 0; no studies under two clusters
	Spread   float64   // as simulated: less than asked where rates have no room for it
}

// Power simulates the design under a scenario, and simulates nothing under an
// impossible one. It fails only if ctx ends.
func (d Design) Power(ctx context.Context, s Scenario, seed uint64) (Chances, error) {
	if !s.Possible() {
		return Chances{}, nil
	}
	return d.simulate(ctx, s, seed, d.studies(), true)
}

// Detectable returns the effect nearest 0, of the sign of the scenario's, that
// the test finds with the given power. It is a multiple of 0.005 or else takes
// arm A to its limit, and ok is false if even that falls short.
func (d Design) Detectable(ctx context.Context, s Scenario, power float64, seed uint64) (effect float64, ok bool, err error) {
	const step = 0.005
	room := 1 - s.Baseline
	if s.Effect < 0 {
		room = s.Baseline
	}
	sign, steps := s.Effect, int(math.Ceil(Round(room/step)))
	// An effect of low steps falls short, and one of high steps is enough.
	for low, high := 0, steps+1; high-low > 1; {
		middle := (low + high) / 2
		s.Effect = math.Copysign(Round(min(float64(middle)*step, room)), sign)
		c, err := d.simulate(ctx, s, seed, d.studies()/2, false)
		if err != nil {
			return 0, false, err
		}
		if c.Test.Rate >= power {
			high, effect, ok = middle, s.Effect, true
		} else {
			low = middle
		}
	}
	return effect, ok, nil
}

// SmallestP returns the least p-value that the test can give: that of a study in
// which every run has an outcome, all successes in one arm and none in the other.
func (d Design) SmallestP() float64 {
	p, tails := 1.0, 2.0
	for _, s := range d.Strata {
		for i := 1; i <= min(s.A, s.B) && p > 0; i++ {
			p *= float64(i) / float64(max(s.A, s.B)+i)
		}
		if s.A != s.B && min(s.A, s.B) > 0 {
			tails = 1
		}
	}
	p = clamp(tails*p, 0x1p-1022, 1)
	if !d.Exact {
		p = max(p, 1/float64(d.Draws+1))
	}
	return Round(p)
}

// studies returns how many to simulate: fewer of a large design.
func (d Design) studies() int {
	const strataInAll = 400_000
	return min(max(strataInAll/max(len(d.Strata), 1), minStudies), maxStudies)
}

// simulate gives each study a generator of its own, so that the result doesn't
// depend on how they are shared among cores.
func (d Design) simulate(ctx context.Context, s Scenario, seed uint64, studies int, intervals bool) (Chances, error) {
	d.Strata = slices.SortedFunc(slices.Values(d.Strata), func(a, b PlannedStratum) int {
		return cmp.Or(cmp.Compare(a.Cluster, b.Cluster), a.A-b.A, a.B-b.B, cmp.Compare(a.Exercised, b.Exercised))
	})
	intervals = intervals && len(d.Strata) > 0 && d.Strata[0].Cluster != d.Strata[len(d.Strata)-1].Cluster
	rejected, excluded := make([]bool, studies), make([]bool, studies)
	var group errgroup.Group
	workers := runtime.GOMAXPROCS(0)
	for first := range workers {
		group.Go(func() error {
			strata := make([]Stratum, len(d.Strata))
			for i := first; i < studies && ctx.Err() == nil; i += workers {
				random := rand.New(rand.NewPCG(uint64(newStream(seed, uint64(i))), uint64(i)))
				d.draw(strata, s, random)
				if z, _ := standardise(strata); z*s.Effect >= 0 {
					rejected[i] = d.rejects(strata, random.Uint64())
					excluded[i] = intervals && d.excludesZero(strata, random.Uint64())
				}
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return Chances{}, err
	}
	c := Chances{Test: shareOf(rejected), Spread: s.spread()}
	if intervals {
		c.Interval = shareOf(excluded)
	}
	return c, nil
}

func shareOf(studies []bool) Simulated {
	c := Count{N: len(studies)}
	for _, found := range studies {
		if found {
			c.K++
		}
	}
	return Simulated{c.Rate(), shareError(c.Rate(), c.N), c.N}
}

// draw fills strata with one study's runs. The design must be sorted by cluster.
func (d Design) draw(strata []Stratum, s Scenario, random *rand.Rand) {
	mean, spread := s.mean(), s.spread()
	rate := mean
	for i, p := range d.Strata {
		if spread > 0 && (i == 0 || p.Cluster != d.Strata[i-1].Cluster) {
			size := mean*(1-mean)/(spread*spread) - 1
			rate = distuv.Beta{Alpha: mean * size, Beta: (1 - mean) * size, Src: random}.Rand()
		}
		a, b := successes(p.A, p.Exercised, random), successes(p.B, p.Exercised, random)
		strata[i] = Stratum{
			Cluster: p.Cluster,
			A:       Count{successes(a, rate, random), a},
			B:       Count{successes(b, s.Baseline, random), b},
		}
	}
}

// successes draws from the binomial distribution.
func successes(n int, p float64, random *rand.Rand) int {
	switch {
	case n <= 0 || p <= 0:
		return 0
	case p >= 1:
		return n
	case p > 0.5:
		return n - successes(n, 1-p, random)
	case float64(n)*p > 30:
		return int(distuv.Binomial{N: float64(n), P: p, Src: random}.Rand())
	}
	// Inversion is several times quicker while successes are few.
	k, mass := 0, math.Pow(1-p, float64(n))
	for u := random.Float64(); u >= mass && k < n; k++ {
		u -= mass
		mass *= p / (1 - p) * float64(n-k) / float64(k+1)
	}
	return k
}

// standardise returns the test statistic, and the most that one swap of labels
// can move it, both in standard deviations of its permutation distribution.
func standardise(strata []Stratum) (z, grain float64) {
	var total, variance float64
	for _, s := range strata {
		if s.varies() {
			n, k := float64(s.weight()), float64(s.A.K+s.B.K)
			step := n * n / float64(s.A.N*s.B.N)
			total, variance, grain = total+s.weighted(), variance+step*k*(n-k)/(n-1), max(grain, step)
		}
	}
	if variance == 0 {
		return 0, 0
	}
	return total / math.Sqrt(variance), grain / math.Sqrt(variance)
}

// rejects runs the test, unless the normal approximation leaves no doubt. The
// coarser the statistic, the further from the critical value that has to be.
func (d Design) rejects(strata []Stratum, seed uint64) bool {
	const (
		fewStrata = 6      // for which Exact is as quick as its estimate
		plenty    = 10_000 // draws
	)
	if !d.Exact && d.Alpha*float64(d.Draws+1) < 1 {
		return false
	}
	z, grain := standardise(strata)
	limit := critical(1 - d.Alpha)
	doubt := 0.05 + grain*limit/2
	if !d.Exact {
		doubt += 1 / math.Sqrt(d.Alpha*float64(d.Draws))
	}
	if gap := math.Abs(z) - limit; math.Abs(gap) > doubt {
		return gap > 0
	}
	draws := max(plenty, int(100/alpha(1-d.Alpha)))
	if !d.Exact {
		draws = min(draws, d.Draws)
	} else if len(strata) <= fewStrata {
		if exact, ok := Exact(strata); ok {
			return Round(exact.P) <= d.Alpha
		}
	}
	return Permutation(strata, min(draws, 100*plenty), seed).P <= d.Alpha
}

// excludesZero reports whether the interval of [Bootstrap] would leave out 0.
func (d Design) excludesZero(strata []Stratum, seed uint64) bool {
	p := newPopulation(strata)
	if p.total.weight == 0 {
		return false
	}
	null := population{total: cluster{weight: 1}, unit: p.unit}
	covers := null.coversByResampling
	if len(p.clusters) > maxNested {
		covers = null.coversByExpansion
	}
	covered, _ := covers(p.clusters, d.Level, stream(seed))
	return !covered
}
