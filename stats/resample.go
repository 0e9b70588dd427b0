package stats

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// A cluster is the numerator and denominator of the effect over some strata.
// The numerator is in fixed point, so that sums are exact in any order.
type cluster struct{ sum, weight int64 }

func (c cluster) plus(d cluster) cluster { return cluster{c.sum + d.sum, c.weight + d.weight} }

func (c cluster) times(n int64) cluster { return cluster{n * c.sum, n * c.weight} }

// A population is the clusters of a study, sorted by value.
type population struct {
	clusters []cluster
	total    cluster
	unit     float64 // the fixed-point value of 1
}

func newPopulation(strata []Stratum) population {
	index := map[int]int{}
	var p population
	var heaviest int64
	for _, s := range strata {
		i, seen := index[s.Cluster]
		if !seen {
			i = len(p.clusters)
			index[s.Cluster], p.clusters = i, append(p.clusters, cluster{})
		}
		if s.usable() {
			p.clusters[i].weight += int64(s.weight())
			heaviest = max(heaviest, p.clusters[i].weight)
		}
	}
	// The finest unit in which the heaviest possible resample fits an int64.
	p.unit = math.Ldexp(1, 62-bits.Len64(uint64(heaviest)*uint64(len(p.clusters))))
	for _, s := range strata {
		if s.usable() {
			p.clusters[index[s.Cluster]].sum += int64(math.Round(s.weighted() * p.unit))
		}
	}
	slices.SortFunc(p.clusters, func(c, d cluster) int {
		return cmp.Or(cmp.Compare(c.weight, d.weight), cmp.Compare(c.sum, d.sum))
	})
	for _, c := range p.clusters {
		p.total = p.total.plus(c)
	}
	return p
}

// effect returns the effect over clusters that add up to c, which must have weight.
func (p population) effect(c cluster) float64 {
	return float64(c.sum) / p.unit / float64(c.weight)
}

// pick returns the total of n clusters drawn with replacement.
func pick(from []cluster, n int, s stream) (cluster, stream) {
	var total cluster
	var random, i, j uint64
	size := uint64(len(from))
	// Two indices share a draw. No pair is favoured by more than size^2 in 2^64.
	for ; n >= 2; n -= 2 {
		s, random = s.next()
		i, random = bits.Mul64(random, size)
		j, _ = bits.Mul64(random, size)
		total = total.plus(from[i]).plus(from[j])
	}
	if n == 1 {
		s, random = s.next()
		i, _ = bits.Mul64(random, size)
		total = total.plus(from[i])
	}
	return total, s
}

// A page is as many clusters as one random byte can choose from.
type page [pageSize]cluster

const pageSize = 256

// pick returns the total of n of the page's clusters, drawn with replacement.
func (p *page) pick(n int64, s stream) (cluster, stream) {
	var total cluster
	var r uint64
	for ; n >= 8; n -= 8 {
		s, r = s.next()
		total = total.plus(p[byte(r)]).plus(p[byte(r>>8)]).plus(p[byte(r>>16)]).plus(p[byte(r>>24)]).
			plus(p[byte(r>>32)]).plus(p[byte(r>>40)]).plus(p[byte(r>>48)]).plus(p[byte(r>>56)])
	}
	for s, r = s.next(); n > 0; n, r = n-1, r>>8 {
		total = total.plus(p[byte(r)])
	}
	return total, s
}

// A resampler draws as many clusters as there are, with replacement.
//
// It splits many clusters into groups that are cheap to draw from. Independent
// Poisson counts for the groups are, given their total, a resample of that size.
// Their means are set a little low, and single picks make up the shortfall, so
// the result is exactly multinomial.
type resampler struct {
	all     []cluster
	grouped bool

	common               []kind
	pages                []page
	rest                 []cluster
	pageCount, restCount alias
}

// A kind is a cluster that occurs many times.
type kind struct {
	cluster
	count alias
}

func newResampler(sorted []cluster) resampler {
	const minCopies = 6 // a Poisson draw costs about this many picks from a page

	r := resampler{all: sorted, grouped: len(sorted) >= pageSize}
	if !r.grouped {
		return r
	}
	// Two standard deviations low: one total in 40 is too large and is redrawn.
	rate := 1 - 2/math.Sqrt(float64(len(sorted)))
	tables := map[int]alias{}
	poisson := func(copies int) alias {
		if _, ok := tables[copies]; !ok {
			mean := rate * float64(copies)
			d, _ := unimodal(0, math.MaxInt32, func(x int) float64 { return mean / float64(x+1) })
			d, _ = d.trim()
			tables[copies] = newAlias(d)
		}
		return tables[copies]
	}
	for len(sorted) > 0 {
		copies := 1
		for copies < len(sorted) && sorted[copies] == sorted[0] {
			copies++
		}
		if copies >= minCopies {
			r.common = append(r.common, kind{sorted[0], poisson(copies)})
		} else {
			r.rest = append(r.rest, sorted[:copies]...)
		}
		sorted = sorted[copies:]
	}
	for ; len(r.rest) >= pageSize; r.rest = r.rest[pageSize:] {
		r.pages = append(r.pages, page(r.rest))
	}
	r.pageCount, r.restCount = poisson(pageSize), poisson(len(r.rest))
	return r
}

// draw returns the total of a resample that has weight. Some cluster must have.
func (r *resampler) draw(s stream) (cluster, stream) {
	for {
		var total, rest cluster
		short := len(r.all)
		if r.grouped {
			total, short, s = r.drawCounts(s)
		}
		if short < 0 {
			continue
		}
		rest, s = pick(r.all, short, s)
		if total = total.plus(rest); total.weight > 0 {
			return total, s
		}
	}
}

// drawCounts returns the Poisson part of a resample and how many clusters it lacks.
func (r *resampler) drawCounts(s stream) (total cluster, short int, _ stream) {
	s, random := s.next()
	drawn := r.restCount.draw(random)
	total, s = pick(r.rest, int(drawn), s)
	for i := range r.pages {
		var picked cluster
		s, random = s.next()
		n := r.pageCount.draw(random)
		picked, s = r.pages[i].pick(n, s)
		total, drawn = total.plus(picked), drawn+n
	}
	for i := range r.common {
		k := &r.common[i]
		s, random = s.next()
		n := k.count.draw(random)
		total, drawn = total.plus(k.times(n)), drawn+n
	}
	return total, len(r.all) - int(drawn), s
}
