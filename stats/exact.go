package stats

import (
	"math"
	"slices"
)

// A Probability is a p-value that may be too small for a float64.
type Probability struct {
	P      float64 // never below the smallest normal float64, 2.2e-308
	Log10P float64 // right even where P is held at that floor
}

// Exact returns the p-value that [Permutation] estimates: the share of all
// relabellings whose effect is at least as far from 0 as the data's.
//
// It reports false if that needs too many states or too much arithmetic. Both
// are counted, so the answer never depends on the machine's speed.
func Exact(strata []Stratum) (p Probability, ok bool) {
	l := newLattice(strata)
	if l.reach <= 0 {
		return Probability{P: 1}, true
	}
	work := budget(maxWork)
	upper, ok := l.upperTail(&work)
	if !ok {
		return Probability{}, false
	}
	lower := upper
	if slices.ContainsFunc(l.terms, func(t term) bool { return t.a != t.b }) {
		if lower, ok = l.mirrored().upperTail(&work); !ok {
			return Probability{}, false
		}
	}

	unit := max(upper.logUnit, lower.logUnit)
	u, v := math.Exp(upper.logUnit-unit), math.Exp(lower.logUnit-unit)
	mass, lost := u*upper.mass+v*lower.mass, u*upper.lost+v*lower.lost
	if mass == 0 || lost > maxLoss*mass {
		return Probability{}, false
	}
	logP := unit + math.Log(mass)
	if logP > -maxLoss {
		return Probability{P: 1}, true
	}
	return Probability{P: max(math.Exp(logP), 0x1p-1022), Log10P: logP / math.Ln10}, true
}

const (
	// maxStates bounds the partial sums in one list, and so the memory.
	maxStates = 1 << 21
	// maxWork bounds the arithmetic, in multiply-adds or their equivalent.
	maxWork = 1 << 29
	// maxLoss bounds the share of a p-value that dropping negligible states may
	// cost. It lies beyond the 12 digits that Round keeps.
	maxLoss = 1e-13
)

// A budget is the work that may still be done.
type budget int64

// spend reports whether the work can be afforded.
func (b *budget) spend(work int) bool {
	*b -= budget(work)
	return *b >= 0
}

// A tail is a probability of mass*exp(logUnit), short by at most lost*exp(logUnit).
type tail struct{ logUnit, mass, lost float64 }

// upperTail returns P(statistic >= reach).
//
// It works on the distribution tilted by exp(theta*statistic), with theta chosen
// to centre it on reach. There the states that decide the answer are the likely
// ones, however small p is, so none underflows, and dropping a state costs the
// result no more than the state's own weight. Any theta >= 0 gives the same answer.
func (l lattice) upperTail(work *budget) (tail, bool) {
	var highest int64
	for _, t := range l.terms {
		_, high := t.support()
		highest += int64(t.copies) * (int64(high)*t.step - t.offset)
	}
	if highest < l.reach {
		return tail{logUnit: math.Inf(-1)}, true
	}
	// No finite tilt has its mean at the very top.
	theta, spreads := l.tiltTo(float64(min(l.reach, highest-l.terms[0].step/2)))
	if hopeless(spreads) {
		return tail{}, false
	}
	c := convolution{theta: theta, work: work}

	// Measured from the tilted modes, values and logarithms stay small.
	var logUnit float64
	var parts []part
	goal := l.reach
	for _, t := range l.terms {
		one, mode := t.tilted(math.Exp(theta * float64(t.step)))
		logUnit += float64(t.copies) * (t.logNull(mode) - math.Log(one.p[mode-one.first]))
		goal -= int64(t.copies) * (int64(mode)*t.step - t.offset)
		one.first -= mode
		c.lost += float64(t.copies*t.a) * vanishing

		if len(parts) == 0 || parts[len(parts)-1].step != t.step {
			parts = append(parts, part{certain(0), t.step})
		}
		last := &parts[len(parts)-1]
		var ok bool
		if last.pmf, ok = c.addCopies(last.pmf, one, t.copies); !ok {
			return tail{}, false
		}
	}
	mass, ok := c.atLeast(parts, goal)
	return tail{logUnit - theta*float64(goal), mass, c.lost}, ok
}

// logNull returns the log of the null probability of x successes in arm A.
func (s shape) logNull(x int) float64 {
	null, mode := s.tilted(1)
	fraction, exponent := 1.0, 0
	for i := min(x, mode); i < max(x, mode); i++ {
		f, e := math.Frexp(fraction * s.ratio(i))
		fraction, exponent = f, exponent+e
	}
	logRatio := math.Log(fraction) + float64(exponent)*math.Ln2
	if x < mode {
		logRatio = -logRatio
	}
	return math.Log(null.p[mode-null.first]) + logRatio
}

// A spread is how widely the strata of one step vary together, in successes.
type spread struct {
	step     int64
	variance float64
}

// moments returns the tilted statistic's mean, and its variance by step.
func (l lattice) moments(theta float64) (mean float64, spreads []spread) {
	for _, t := range l.terms {
		d, _ := t.tilted(math.Exp(theta * float64(t.step)))
		m, v := d.moments()
		mean += float64(t.copies) * (m*float64(t.step) - float64(t.offset))
		if len(spreads) == 0 || spreads[len(spreads)-1].step != t.step {
			spreads = append(spreads, spread{step: t.step})
		}
		spreads[len(spreads)-1].variance += float64(t.copies) * v
	}
	return mean, spreads
}

// tiltTo returns a theta that puts the statistic's mean near target, by Newton's
// method kept within a bracket, and the spreads under that tilt.
func (l lattice) tiltTo(target float64) (theta float64, spreads []spread) {
	low, high := 0.0, math.Inf(1)
	for round := 0; ; round++ {
		var mean, variance float64
		mean, spreads = l.moments(theta)
		for _, s := range spreads {
			variance += s.variance * float64(s.step) * float64(s.step)
		}
		gap := target - mean
		if gap*gap <= variance/16 || theta == 0 && gap < 0 || round == 60 {
			return theta, spreads
		}
		if gap > 0 {
			low = theta
		} else {
			high = theta
		}
		// The cap keeps a nearly flat mean from throwing theta out of range.
		theta += min(gap/variance, 4/float64(l.terms[0].step))
		if theta <= low || theta >= high {
			theta = (low + high) / 2
		}
	}
}

// hopeless reports whether even the likeliest partial sums, within three
// standard deviations at each step, are too many to hold. It only saves time.
func hopeless(spreads []spread) bool {
	var spacing int64
	combinations, span := 1.0, 0.0
	for _, s := range spreads {
		width := 6 * math.Sqrt(s.variance)
		combinations *= max(1, width)
		span = math.Hypot(span, width*float64(s.step))
		spacing = gcd(spacing, s.step)
	}
	return combinations > maxStates*maxStates && span/float64(spacing) > maxStates
}
