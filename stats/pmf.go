package stats

import (
	"slices"
	"sort"
)

// Products that feed a sum are written float64(a*b) wherever a random draw
// depends on them. The conversion forbids a fused multiply-add, which rounds
// differently and which only some processors have.

const (
	// vanishing is where a distribution's tails are cut, relative to its peak.
	// Even summed over every run of a study, the rest is lost in rounding.
	vanishing = 1e-32
	// negligible is a probability far below the resolution of a 64-bit draw.
	negligible = 1e-21
)

// A pmf is a distribution on the integers: p[i] is the probability of first+i.
type pmf struct {
	first int
	p     []float64
}

func certain(x int) pmf { return pmf{x, []float64{1}} }

func (d pmf) last() int { return d.first + len(d.p) - 1 }

// unimodal returns the distribution on low..high in which x+1 is ratio(x) times
// as likely as x, and its mode. The ratio must fall as x grows. Building outwards
// from the mode needs no factorials, so nothing overflows or loses digits.
func unimodal(low, high int, ratio func(x int) float64) (d pmf, mode int) {
	mode = low + sort.Search(high-low, func(i int) bool { return ratio(low+i) < 1 })
	p := make([]float64, 0, min(high-low+1, 64))
	for x, w := mode, 1.0; x >= low && w > vanishing; x-- {
		p = append(p, w)
		if x > low {
			w /= ratio(x - 1)
		}
	}
	slices.Reverse(p)
	first := mode - len(p) + 1
	for x, w := mode, 1.0; x < high && w > vanishing; x++ {
		w *= ratio(x)
		p = append(p, w)
	}
	total := sum(p)
	for i := range p {
		p[i] /= total
	}
	return pmf{first, p}, mode
}

// plus returns the distribution of the sum of two independent variables.
func (d pmf) plus(e pmf) pmf {
	short, long := d.p, e.p
	if len(short) > len(long) {
		short, long = long, short
	}
	p := make([]float64, len(short)+len(long)-1)
	i := 0
	// Four rows a pass, since storing to p is what takes the time.
	for ; i+4 <= len(short); i += 4 {
		a0, a1, a2, a3 := short[i], short[i+1], short[i+2], short[i+3]
		var carry1, carry2, carry3 float64
		out := p[i:][:len(long)]
		for j, b := range long {
			out[j] += carry1 + float64(a0*b)
			carry1, carry2, carry3 = carry2+float64(a1*b), carry3+float64(a2*b), float64(a3*b)
		}
		out = p[i+len(long):]
		out[0], out[1], out[2] = out[0]+carry1, out[1]+carry2, out[2]+carry3
	}
	for ; i < len(short); i++ {
		out := p[i:][:len(long)]
		for j, b := range long {
			out[j] += float64(short[i] * b)
		}
	}
	return pmf{d.first + e.first, p}
}

// trim drops the negligible values at both ends and returns their mass.
func (d pmf) trim() (_ pmf, lost float64) {
	for len(d.p) > 1 && d.p[0] < negligible {
		lost += d.p[0]
		d = pmf{d.first + 1, d.p[1:]}
	}
	for len(d.p) > 1 && d.p[len(d.p)-1] < negligible {
		lost += d.p[len(d.p)-1]
		d.p = d.p[:len(d.p)-1]
	}
	return d, lost
}

func (d pmf) moments() (mean, variance float64) {
	for i, p := range d.p {
		mean += float64(float64(i) * p)
	}
	for i, p := range d.p {
		gap := float64(i) - mean
		variance += float64(gap * gap * p)
	}
	return float64(d.first) + mean, variance
}

func sum(xs []float64) (total float64) {
	for _, x := range xs {
		total += x
	}
	return total
}
