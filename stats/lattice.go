package stats

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"
)

// A shape is all that relabelling leaves fixed in a stratum: the sizes of the
// arms and the successes in the two together.
type shape struct{ a, b, successes int }

// support returns the fewest and the most successes that arm A can get.
func (s shape) support() (low, high int) {
	return max(0, s.successes-s.b), min(s.a, s.successes)
}

// ratio returns P(x+1)/P(x) for the successes in arm A, which are hypergeometric.
func (s shape) ratio(x int) float64 {
	return float64(s.successes-x) * float64(s.a-x) / (float64(x+1) * float64(s.b-s.successes+x+1))
}

// tilted returns the distribution of the successes in arm A with each value x
// made odds^x times as likely, and its mode. Odds of 1 give the null distribution.
func (s shape) tilted(odds float64) (pmf, int) {
	low, high := s.support()
	return unimodal(low, high, func(x int) float64 { return s.ratio(x) * odds })
}

// A term stands for all strata of one shape. With x successes in arm A, each
// adds x*step - offset to the test statistic.
type term struct {
	shape
	copies       int
	step, offset int64
}

// A lattice is the test statistic, the weighted sum of the strata's differences,
// scaled to integers so that ties are found without floating point.
type lattice struct {
	terms []term // in order of step; strata that can't vary add 0 and are left out
	reach int64  // a relabelling is as extreme as the data if |statistic| >= reach
}

func newLattice(strata []Stratum) lattice {
	type tally struct{ copies, inA int }
	tallies := map[shape]tally{}
	runs := 0
	for _, s := range strata {
		if s.varies() {
			key := shape{s.A.N, s.B.N, s.A.K + s.B.K}
			t := tallies[key]
			tallies[key] = tally{t.copies + 1, t.inA + s.A.K}
			runs += s.weight()
		}
	}
	shapes := slices.SortedFunc(maps.Keys(tallies), func(s, t shape) int {
		return cmp.Or(s.a-t.a, s.b-t.b, s.successes-t.successes)
	})
	scale, whole := commonScale(shapes, runs)

	var l lattice
	var observed int64
	for _, s := range shapes {
		// A success counts for (a+b)/a in arm A and against by (a+b)/b in arm B.
		inA, inB := mulDiv(scale, s.a+s.b, s.a), mulDiv(scale, s.a+s.b, s.b)
		t := term{s, tallies[s].copies, inA + inB, int64(s.successes) * inB}
		l.terms = append(l.terms, t)
		observed += int64(tallies[s].inA)*t.step - int64(t.copies)*t.offset
	}
	slices.SortStableFunc(l.terms, func(s, t term) int { return cmp.Compare(s.step, t.step) })
	l.reach = max(observed, -observed)
	if !whole {
		// Rounding moved each statistic by less than one unit a run.
		l.reach -= 2 * int64(runs)
	}
	return l
}

// commonScale returns the least multiplier that makes every success count for a
// whole number. If sums could then overflow, it returns the largest that is safe.
func commonScale(shapes []shape, runs int) (scale int64, whole bool) {
	limit := int64(1<<60) / int64(max(runs, 1))
	scale = 1
	for _, s := range shapes {
		shared := gcd(int64(s.a), int64(s.b))
		for _, d := range []int64{int64(s.a) / shared, int64(s.b) / shared} {
			factor := d / gcd(scale, d)
			if scale > limit/factor {
				return limit, false
			}
			scale *= factor
		}
	}
	return scale, true
}

// mulDiv returns x*n/d, rounded down, without overflow in the product.
func mulDiv(x int64, n, d int) int64 {
	hi, lo := bits.Mul64(uint64(x), uint64(n))
	quotient, _ := bits.Div64(hi, lo, uint64(d))
	return int64(quotient)
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// mirrored returns the lattice with the arms swapped, whose statistic is the
// negative of this one's.
func (l lattice) mirrored() lattice {
	terms := slices.Clone(l.terms)
	for i, t := range terms {
		terms[i].a, terms[i].b = t.b, t.a
		terms[i].offset = int64(t.successes)*t.step - t.offset
	}
	return lattice{terms, l.reach}
}

// offset returns what the statistic falls short of the sum of x*step by.
func (l lattice) offset() (total int64) {
	for _, t := range l.terms {
		total += int64(t.copies) * t.offset
	}
	return total
}
