package stats

import (
	"cmp"
	"math"
	"slices"
)

// A convolution sums independent variables whose probabilities are tilted by
// exp(theta*value), keeping count of its work and of the mass that it drops.
type convolution struct {
	theta float64
	work  *budget
	lost  float64
}

// A part is a variable whose values are multiples of step.
type part struct {
	pmf
	step int64
}

func (p part) lowest() int64  { return int64(p.first) * p.step }
func (p part) highest() int64 { return int64(p.last()) * p.step }

// A state is a partial sum and its tilted probability.
type state struct {
	value  int64
	weight float64
}

// stateCost is the work of moving one state, in multiply-adds.
const stateCost = 4

// addCopies returns the distribution of total plus n independent copies of one.
func (c *convolution) addCopies(total, one pmf, n int) (_ pmf, ok bool) {
	for ; n > 0; n /= 2 {
		// What is cut from one is cut from each of the n copies still to add.
		var lost float64
		one, lost = one.trim()
		c.lost += float64(n) * lost
		if n%2 == 1 {
			if !c.work.spend(len(total.p) * len(one.p)) {
				return pmf{}, false
			}
			total, lost = total.plus(one).trim()
			c.lost += lost
		}
		if n > 1 {
			if !c.work.spend(len(one.p) * len(one.p)) {
				return pmf{}, false
			}
			one = one.plus(one)
		}
	}
	return total, true
}

// atLeast returns the sum, over totals of the parts that reach goal, of their
// weight times exp(-theta*(total-goal)). It lists the sums of each half of the
// parts and meets in the middle, so it holds about the square root of all totals.
func (c *convolution) atLeast(parts []part, goal int64) (mass float64, ok bool) {
	var lowest, highest int64
	for _, p := range parts {
		lowest, highest = lowest+p.lowest(), highest+p.highest()
	}
	var lists [2][]state
	for i, half := range halve(parts) {
		// A partial sum can't reach the goal below floor, and must from ceiling.
		floor, ceiling := goal-highest, max(goal-lowest, 0)
		lists[i] = []state{{0, 1}}
		for _, p := range half {
			floor, ceiling = floor+p.highest(), ceiling+p.lowest()
			if lists[i], ok = c.add(lists[i], p, floor, ceiling); !ok {
				return 0, false
			}
		}
	}

	left, right := lists[0], lists[1]
	j := len(right)
	above := 0.0 // the weight of right[j:], discounted to right[j].value
	for _, s := range left {
		for ; j > 0 && s.value+right[j-1].value >= goal; j-- {
			if j < len(right) {
				above *= c.discount(right[j].value - right[j-1].value)
			}
			above += right[j-1].weight
		}
		if j < len(right) {
			mass += s.weight * above * c.discount(s.value+right[j].value-goal)
		}
	}
	return mass, true
}

// discount returns the factor that keeps a state's untilted probability the same
// when its value is lowered by distance.
func (c *convolution) discount(distance int64) float64 {
	return math.Exp(-c.theta * float64(distance))
}

// halve splits the parts in two with about as many combinations in each.
func halve(parts []part) (halves [2][]part) {
	slices.SortStableFunc(parts, func(p, q part) int { return cmp.Compare(len(q.p), len(p.p)) })
	combinations := [2]float64{1, 1}
	for _, p := range parts {
		i := 0
		if combinations[1] < combinations[0] {
			i = 1
		}
		halves[i] = append(halves[i], p)
		combinations[i] *= float64(len(p.p))
	}
	return halves
}

// add returns the sorted sums of a sorted list and a part. Sums below floor are
// dropped, and those from ceiling up become one state.
func (c *convolution) add(list []state, p part, floor, ceiling int64) (_ []state, ok bool) {
	pairs := len(list) * len(p.p)
	if !c.work.spend(pairs * stateCost) {
		return nil, false
	}
	sums := make([]state, 0, min(pairs, maxStates)+1)
	ends := make([]int, 0, len(p.p))
	sure := 0.0
	for i, weight := range p.p {
		shift := int64(p.first+i) * p.step
		for _, s := range list {
			s = state{s.value + shift, s.weight * weight}
			switch {
			case s.value < floor:
			case s.weight < negligible:
				c.lost += s.weight
			case s.value >= ceiling:
				sure += s.weight * c.discount(s.value-ceiling)
			case len(sums) == maxStates:
				return nil, false
			default:
				sums = append(sums, s)
			}
		}
		ends = append(ends, len(sums))
	}
	if sums, ok = c.mergeRuns(sums, ends); ok && sure > 0 {
		sums = append(sums, state{ceiling, sure})
	}
	return sums, ok
}

// mergeRuns merges the sorted runs that end at ends, pooling equal values.
func (c *convolution) mergeRuns(runs []state, ends []int) (_ []state, ok bool) {
	spare := make([]state, 0, len(runs)+1)
	for len(ends) > 1 {
		if !c.work.spend(len(runs) * stateCost) {
			return nil, false
		}
		start := 0
		for i := 0; i < len(ends); i += 2 {
			middle, end := ends[i], ends[min(i+1, len(ends)-1)]
			spare = merge(spare, runs[start:middle], runs[middle:end])
			start, ends[i/2] = end, len(spare)
		}
		runs, spare, ends = spare, runs[:0], ends[:(len(ends)+1)/2]
	}
	return runs, true
}

func merge(out, a, b []state) []state {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0].value < b[0].value:
			out, a = append(out, a[0]), a[1:]
		case a[0].value > b[0].value:
			out, b = append(out, b[0]), b[1:]
		default:
			out = append(out, state{a[0].value, a[0].weight + b[0].weight})
			a, b = a[1:], b[1:]
		}
	}
	return append(append(out, a...), b...)
}
