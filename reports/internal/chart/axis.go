package chart

import (
	"math"
	"strconv"
	"strings"
)

// An Axis covers at least Min to Max, widened to whole-numbered ticks.
type Axis struct {
	Title    string
	Min, Max float64
	Unit     string // follows each tick's number
}

// ticks returns as many as can be labelled on an axis of the given length.
func (a Axis) ticks(length float64) []float64 {
	maxSteps := min(max(length/(small.ruler().Width("100"+a.Unit)+12), 2), 10)
	for scale := 1.0; ; scale *= 10 {
		for _, step := range []float64{scale, 2 * scale, 5 * scale} {
			low := math.Floor(a.Min / step)
			high := max(math.Ceil(a.Max/step), low+1)
			if high-low > maxSteps {
				continue
			}
			ticks := []float64{low * step}
			for i := low + 1; i <= high; i++ {
				ticks = append(ticks, i*step)
			}
			return ticks
		}
	}
}

func (a Axis) label(tick float64) string {
	return strings.Replace(strconv.Itoa(int(tick)), "-", "−", 1) + a.Unit
}
