package stats

import "math/bits"

// A stream is the SplitMix64 generator of Steele, Lea and Flood. It is passed
// and returned by value so that hot loops keep it in a register.
type stream uint64

// The purposes give each procedure its own stream from one seed.
const (
	forPermutation = iota + 1
	forBootstrap
	forCoverage
)

func newStream(seed, purpose uint64) stream {
	_, mixed := stream(seed).next()
	_, mixed = stream(mixed ^ purpose).next()
	return stream(mixed)
}

func (s stream) next() (stream, uint64) {
	s += 0x9e3779b97f4a7c15
	z := uint64(s)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return s, z ^ z>>31
}

// An alias draws from a pmf in constant time, by Walker's method.
type alias struct {
	first   int
	columns []column
}

// A column yields its own index with probability keep/2^64, and otherwise other.
type column struct{ keep, other uint64 }

func newAlias(d pmf) alias {
	columns := make([]column, len(d.p))
	height := make([]float64, len(d.p))
	scale := float64(len(d.p)) / sum(d.p)
	var short, tall []int
	place := func(i int) {
		if height[i] < 1 {
			short = append(short, i)
		} else {
			tall = append(tall, i)
		}
	}
	for i, p := range d.p {
		columns[i].other = uint64(i)
		height[i] = float64(p * scale)
		place(i)
	}
	for len(short) > 0 && len(tall) > 0 {
		s, t := short[len(short)-1], tall[len(tall)-1]
		short, tall = short[:len(short)-1], tall[:len(tall)-1]
		columns[s] = column{keep: uint64(height[s] * 0x1p64), other: uint64(t)}
		height[t] = height[t] + height[s] - 1
		place(t)
	}
	return alias{d.first, columns}
}

// draw turns 64 random bits into a value.
func (a alias) draw(random uint64) int64 {
	i, rest := bits.Mul64(random, uint64(len(a.columns)))
	c := a.columns[i]
	// Arithmetic instead of a branch, which would be mispredicted.
	_, kept := bits.Sub64(rest, c.keep, 0)
	return int64(a.first) + int64(c.other^(c.other^i)&-kept)
}
