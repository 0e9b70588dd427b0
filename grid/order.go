package grid

import (
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/heed/heed/data"
)

// lookAhead bounds the work of choosing each next cell.
const lookAhead = 1024

// An interleaver orders the cells of a round by minimisation: out of a seeded
// shuffle, it takes next the cell whose levels are furthest behind their share.
// That needs no full crossing, so it also serves the ragged cells of a rerun.
type interleaver struct {
	levels [][]int // of each cell, as indexes into totals
	totals []int   // the cells that have each level
}

func newInterleaver(cells []data.Cell) *interleaver {
	in, index := &interleaver{levels: make([][]int, len(cells))}, map[data.Level]int{}
	for i, cell := range cells {
		for _, level := range cell {
			l, ok := index[level]
			if !ok {
				l = len(in.totals)
				index[level], in.totals = l, append(in.totals, 0)
			}
			in.totals[l]++
			in.levels[i] = append(in.levels[i], l)
		}
	}
	return in
}

// round returns each cell's index once. It doesn't depend on how many rounds follow.
func (in *interleaver) round(seed uint64, phase string, round int) []int {
	n := len(in.levels)
	order := rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Appendf(nil, "%d %s %d", seed, phase, round)))).Perm(n)
	taken := make([]int, len(in.totals))
	for at := range order {
		best, least := at, math.MaxInt
		for i := at; i < min(n, at+lookAhead); i++ {
			lead := 0
			for _, l := range in.levels[order[i]] {
				lead += taken[l]*n - (at+1)*in.totals[l]
			}
			if lead < least {
				best, least = i, lead
			}
		}
		order[at], order[best] = order[best], order[at]
		for _, l := range in.levels[order[at]] {
			taken[l]++
		}
	}
	return order
}
