package stats

import (
	"cmp"
	"slices"
)

// Holm returns the step-down adjusted p-values of a family of tests, in the
// order given. Rejecting those at or below alpha keeps the chance of any false
// rejection within alpha.
func Holm(p []float64) []float64 {
	order := make([]int, len(p))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(p[i], p[j]) })

	adjusted := make([]float64, len(p))
	floor := 0.0
	for rank, i := range order {
		floor = clamp(float64(len(p)-rank)*p[i], floor, 1)
		adjusted[i] = floor
	}
	return adjusted
}
