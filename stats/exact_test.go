package stats

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

func newRand(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

// A design describes a simulated experiment with two strata a cluster.
type design struct {
	strata   int
	a, b     int     // runs planned in each arm
	excluded float64 // the chance that a run has no outcome
	effect   float64
}

func (d design) simulate(rng *rand.Rand) []Stratum {
	arm := func(runs int, rate float64) (c Count) {
		for range runs {
			if rng.Float64() >= d.excluded {
				c.N++
				if rng.Float64() < rate {
					c.K++
				}
			}
		}
		return c
	}
	strata := make([]Stratum, d.strata)
	for i := range strata {
		rate := 0.2 + 0.6*rng.Float64()
		strata[i] = Stratum{Cluster: i / 2, A: arm(d.a, rate+d.effect), B: arm(d.b, rate)}
	}
	return strata
}

func mustExact(t *testing.T, strata []Stratum) Probability {
	t.Helper()
	p, ok := Exact(strata)
	if !ok {
		t.Fatalf("Exact gave up on %v", strata)
	}
	return p
}

func agrees(t *testing.T, mc MonteCarlo, exact float64) {
	t.Helper()
	near(t, "Monte Carlo p", mc.P, exact, 4*shareError(exact, mc.Draws)+2/float64(mc.Draws))
}

func choose(n, k int) *big.Int { return new(big.Int).Binomial(int64(n), int64(k)) }

// enumerate visits every table with the same margins, in rational arithmetic.
func enumerate(strata []Stratum) float64 {
	strata = slices.DeleteFunc(slices.Clone(strata), func(s Stratum) bool { return s.A.N == 0 || s.B.N == 0 })
	term := func(s Stratum, x int) *big.Rat {
		cross := x*s.B.N - (s.A.K+s.B.K-x)*s.A.N
		return big.NewRat(int64(cross*(s.A.N+s.B.N)), int64(s.A.N*s.B.N))
	}
	observed := new(big.Rat)
	for _, s := range strata {
		observed.Add(observed, term(s, s.A.K))
	}
	observed.Abs(observed)

	hits, all := new(big.Int), new(big.Int)
	var visit func(rest []Stratum, total *big.Rat, ways *big.Int)
	visit = func(rest []Stratum, total *big.Rat, ways *big.Int) {
		if len(rest) == 0 {
			all.Add(all, ways)
			if total.Abs(total).Cmp(observed) >= 0 {
				hits.Add(hits, ways)
			}
			return
		}
		s := rest[0]
		k := s.A.K + s.B.K
		for x := max(0, k-s.B.N); x <= min(k, s.A.N); x++ {
			w := choose(s.A.N, x)
			w.Mul(w, choose(s.B.N, k-x)).Mul(w, ways)
			visit(rest[1:], new(big.Rat).Add(total, term(s, x)), w)
		}
	}
	visit(strata, new(big.Rat), big.NewInt(1))
	p, _ := new(big.Rat).SetFrac(hits, all).Float64()
	return p
}

func randomTable(rng *rand.Rand, strata, runs int) []Stratum {
	arm := func() Count {
		n := rng.IntN(runs + 1)
		return Count{rng.IntN(n + 1), n}
	}
	table := make([]Stratum, strata)
	for i := range table {
		table[i] = Stratum{Cluster: i, A: arm(), B: arm()}
		if i > 0 && rng.IntN(4) == 0 {
			table[i] = table[i-1]
		}
	}
	return table
}

func TestExactEqualsEnumeration(t *testing.T) {
	rng := newRand(1)
	for _, c := range []struct{ tables, strata, runs int }{
		{300, 1, 30}, {500, 2, 6}, {500, 4, 5}, {100, 7, 4}, {30, 3, 25}, {10, 2, 90},
	} {
		for range c.tables {
			table := randomTable(rng, c.strata, c.runs)
			want := enumerate(table)
			near(t, fmt.Sprint("p of ", table), mustExact(t, table).P, want, 1e-12*want)
		}
	}
}

// Prime arms leave no common scale in 64 bits, so the small strata's steps are
// rounded too, which could break their ties.
func TestExactKeepsTiesOnARoundedLattice(t *testing.T) {
	rng := newRand(2)
	for range 40 {
		// Three successes moved in the first stratum offset four in the second.
		n, j, k := 10+rng.IntN(6), rng.IntN(5), rng.IntN(11)
		table := []Stratum{
			{A: Count{8 - j, 12}, B: Count{j, 4}},
			{A: Count{k, n}, B: Count{10 - k, n}},
		}
		for _, n := range [][2]int{{1009, 1013}, {1019, 1021}, {1031, 1033}} {
			table = append(table, Stratum{A: Count{0, n[0]}, B: Count{1, n[1]}})
		}
		want := enumerate(table)
		near(t, fmt.Sprint("p of ", table), mustExact(t, table).P, want, 1e-12*want)
		agrees(t, Permutation(table, 2000, 1), want)
	}
}

func TestExactDoesNotUnderflow(t *testing.T) {
	log10 := func(n *big.Int) float64 {
		var fraction big.Float
		exponent := new(big.Float).SetInt(n).MantExp(&fraction)
		f, _ := fraction.Float64()
		return math.Log10(f) + float64(exponent)*math.Log10(2)
	}
	oneTail := new(big.Int)
	for x := 1900; x <= 2000; x++ {
		ways := choose(2000, 2000-x)
		oneTail.Add(oneTail, ways.Mul(ways, ways))
	}
	perfect := Stratum{A: Count{14, 14}, B: Count{0, 14}}
	for _, c := range []struct {
		strata []Stratum
		want   float64
	}{
		{slices.Repeat([]Stratum{perfect}, 500), math.Log10(2) - 500*log10(choose(28, 14))},
		{[]Stratum{{A: Count{1900, 2000}, B: Count{100, 2000}}}, math.Log10(2) + log10(oneTail) - log10(choose(4000, 2000))},
		{[]Stratum{{A: Count{0, 3000}, B: Count{500, 500}}}, -log10(choose(3500, 500))},
	} {
		p := mustExact(t, c.strata)
		near(t, "log10 p", p.Log10P, c.want, 1e-9)
		near(t, "p", p.P, 0x1p-1022, 0)
	}
}

// convolveAll is the plain convolution, with no tilt and nothing dropped, for
// arms whose sizes divide scale.
func convolveAll(strata []Stratum, scale int) float64 {
	sums, observed := map[int]float64{0: 1}, 0
	for _, s := range strata {
		n, k := s.A.N+s.B.N, s.A.K+s.B.K
		term := func(x int) int { return n * (x*scale/s.A.N - (k-x)*scale/s.B.N) }
		observed += term(s.A.K)
		next := map[int]float64{}
		for x := max(0, k-s.B.N); x <= min(k, s.A.N); x++ {
			ways := choose(s.A.N, x)
			p, _ := new(big.Rat).SetFrac(ways.Mul(ways, choose(s.B.N, k-x)), choose(n, k)).Float64()
			for total, q := range sums {
				next[total+term(x)] += p * q
			}
		}
		sums = next
	}
	p := 0.0
	for total, q := range sums {
		if total*total >= observed*observed {
			p += q
		}
	}
	return p
}

func TestExactEqualsPlainConvolution(t *testing.T) {
	rng := newRand(3)
	for _, effect := range []float64{0, 0.1, -0.3, 0.7} {
		var strata []Stratum
		for _, arms := range [][2]int{{12, 12}, {12, 6}, {4, 12}, {6, 4}, {12, 2}} {
			strata = append(strata, design{8, arms[0], arms[1], 0, effect}.simulate(rng)...)
		}
		want := convolveAll(strata, 12)
		near(t, "p", mustExact(t, strata).P, want, 1e-11*want)
	}
}

var feasible = []design{
	{40, 14, 14, 0, 0.02},
	{40, 14, 14, 0.03, 0.02},
	{40, 42, 14, 0.01, 0.02},
	{400, 14, 14, 0, 0.01},
	{3, 20_000, 20_000, 0.1, 0.002},
	{40, 12_500, 12_500, 0, 0.001},
	{18_000, 14, 14, 0, 0.001},
}

func TestMonteCarloAgreesWithExact(t *testing.T) {
	rng := newRand(4)
	for _, d := range feasible {
		strata := d.simulate(rng)
		agrees(t, Permutation(strata, 20_000, 1), mustExact(t, strata).P)
	}
	for i := range 200 {
		table := randomTable(rng, 5, 8)
		agrees(t, Permutation(table, 5000, uint64(i)), mustExact(t, table).P)
	}
}

func TestExactGivesUp(t *testing.T) {
	for _, d := range []design{{40, 2000, 2000, 0.1, 0}, {40, 42, 14, 0.2, 0.1}} {
		if p, ok := Exact(d.simulate(newRand(5))); ok || p != (Probability{}) {
			t.Errorf("Exact(%+v) = %v, %v; want no answer", d, p, ok)
		}
	}
}

func TestTypeIError(t *testing.T) {
	const studies = 4000
	for _, d := range []design{{40, 14, 14, 0, 0}, {10, 9, 3, 0.1, 0}, {4, 5, 5, 0.1, 0}} {
		rng := newRand(6)
		var exact, drawn float64
		for i := range studies {
			strata := d.simulate(rng)
			if mustExact(t, strata).P <= 0.05 {
				exact++
			}
			if Permutation(strata, 999, uint64(i)).P <= 0.05 {
				drawn++
			}
		}
		exact, drawn = exact/studies, drawn/studies
		t.Logf("%+v: exact %.4f, Monte Carlo %.4f", d, exact, drawn)
		// A test of size exactly 5% shows more than 5% in half of all simulations.
		if limit := 0.05 + 2*shareError(0.05, studies); max(exact, drawn) > limit {
			t.Errorf("%+v: type I error is over %.4f", d, limit)
		}
	}
}
