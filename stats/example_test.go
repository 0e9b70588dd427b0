package stats_test

import (
	"fmt"

	"github.com/heed/heed/stats"
)

func Example() {
	// Three tasks, each run with a rule (A) and without it (B).
	strata := []stats.Stratum{
		{Cluster: 0, A: stats.Count{K: 9, N: 10}, B: stats.Count{K: 4, N: 10}},
		{Cluster: 1, A: stats.Count{K: 8, N: 10}, B: stats.Count{K: 7, N: 10}},
		{Cluster: 2, A: stats.Count{K: 10, N: 10}, B: stats.Count{K: 7, N: 10}},
	}
	estimate := stats.Difference(strata)
	interval := stats.Bootstrap(strata, 0.95, 10_000, 1)
	fmt.Printf("effect %.2f (%.2f to %.2f) %v\n", estimate.Effect, interval.Low, interval.High, estimate.Warnings)
	if exact, ok := stats.Exact(strata); ok {
		fmt.Printf("p = %.3f\n", exact.P)
	}
	// Output:
	// effect 0.30 (0.10 to 0.50) [few_clusters]
	// p = 0.015
}
