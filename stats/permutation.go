package stats

// A MonteCarlo is a p-value estimated from random draws.
type MonteCarlo struct {
	P      float64 // (Hits+1) / (Draws+1)
	StdErr float64 // of P, from the finite number of draws
	Hits   int     // draws at least as extreme as the data
	Draws  int
}

// Permutation tests the effect of [Difference], two-sided, by shuffling the arm
// labels within each stratum. Ties count as hits. The order of the strata
// doesn't matter.
func Permutation(strata []Stratum, draws int, seed uint64) MonteCarlo {
	draws = max(draws, 0)
	hits := draws
	if l := newLattice(strata); l.reach > 0 {
		hits = l.countHits(draws, newStream(seed, forPermutation))
	}
	p := float64(hits+1) / float64(draws+1)
	return MonteCarlo{P: p, StdErr: shareError(p, draws), Hits: hits, Draws: draws}
}

func (l lattice) countHits(draws int, s stream) (hits int) {
	dice, offset := l.dice(), l.offset()
	// One die serves a block of draws while its table is in the processor's cache.
	block := make([]int64, min(draws, 2048))
	for ; draws > 0; draws -= len(block) {
		block = block[:min(draws, len(block))]
		clear(block)
		for _, d := range dice {
			s = d.addTo(block, s)
		}
		for _, total := range block {
			if t := total - offset; max(t, -t) >= l.reach {
				hits++
			}
		}
	}
	return hits
}

// A die draws the successes in arm A of several strata that share a step.
type die struct {
	successes alias
	step      int64
}

func (d die) addTo(totals []int64, s stream) stream {
	for i := range totals {
		var random uint64
		s, random = s.next()
		totals[i] += d.successes.draw(random) * d.step
	}
	return s
}

// dice pools the strata into few dice whose sum has the same distribution.
func (l lattice) dice() []die {
	// Past this many multiply-adds, pooling two dice costs more than throwing one.
	const worthwhile = 20_000

	var dice []die
	pool := certain(0)
	for i, t := range l.terms {
		flush := func() { dice, pool = append(dice, die{newAlias(pool), t.step}), certain(0) }
		add := func(d pmf) {
			if len(pool.p) > 1 && len(pool.p)*len(d.p) > worthwhile {
				flush()
			}
			pool, _ = pool.plus(d).trim()
		}
		one, _ := t.tilted(1)
		copies := t.copies
		for ; copies > 1 && len(one.p)*len(one.p) <= copies/2*worthwhile; copies /= 2 {
			if copies%2 == 1 {
				add(one)
			}
			one, _ = one.plus(one).trim()
		}
		for range copies {
			add(one)
		}
		if i+1 == len(l.terms) || l.terms[i+1].step != t.step {
			flush()
		}
	}
	return dice
}
