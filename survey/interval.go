package survey

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"github.com/heed/heed/data"
	"github.com/heed/heed/stats"
)

// A ratio holds what each repository adds to a numerator (K) and a denominator (N).
type ratio []stats.Count

// ofRepos is the ratio of k repositories to n.
func ofRepos(k, n int) ratio {
	return slices.Concat(slices.Repeat(ratio{{K: 1, N: 1}}, k), slices.Repeat(ratio{{N: 1}}, n-k))
}

// share returns the ratio with its cluster-robust standard error and its interval.
func (r ratio) share(group data.ShareGroup, name string) data.SurveyShare {
	s := data.SurveyShare{Group: group, Name: name}
	for _, c := range r {
		s.Count, s.Of, s.Clusters = s.Count+c.K, s.Of+c.N, s.Clusters+min(c.N, 1)
	}
	if s.Clusters < 2 {
		return s
	}
	value, squares := float64(s.Count)/float64(s.Of), 0.0
	for _, c := range r {
		residual := float64(c.K) - value*float64(c.N)
		squares += residual * residual
	}
	s.StdError = stats.Round(math.Sqrt(squares*float64(s.Clusters)/float64(s.Clusters-1)) / float64(s.Of))
	s.Bounds = bounds(s, data.SurveyLevel)
	return s
}

// bounds is Student's interval for the mean. For a share it is Wilson's, at the
// number of independent items that would give the same variance, so that it
// neither collapses nor leaves 0 to 1.
func bounds(s data.SurveyShare, level float64) data.Bounds {
	if s.Clusters < 2 {
		return data.Bounds{}
	}
	p, df := float64(s.Count)/float64(s.Of), float64(s.Clusters-1)
	x := mathext.InvRegIncBeta(df/2, 0.5, 1-level)
	t := math.Sqrt(df * (1 - x) / x)
	if s.Name == meanShare {
		return rounded(max(p-t*s.StdError, 0), p+t*s.StdError)
	}
	// At 0 or 1 the data say nothing of clustering, so the worst is assumed.
	n := float64(s.Clusters)
	if p > 0 && p < 1 {
		n = min(float64(s.Of), p*(1-p)/(s.StdError*s.StdError))
	}
	centre := (p*n + t*t/2) / (n + t*t)
	half := t * math.Sqrt(p*(1-p)*n+t*t/4) / (n + t*t)
	if p == 0 {
		half = centre
	}
	return rounded(centre-half, min(centre+half, 1))
}

// SetLevel moves the intervals that [Count] and [Shares] gave to another confidence level.
func SetLevel(level float64, totals data.SurveyTotals, types []data.SurveyType, shares []data.SurveyShare) {
	for i, t := range types {
		types[i].Bounds = bounds(ofRepos(t.Repos, totals.Repos).share("", t.Type), level)
	}
	for i, s := range shares {
		shares[i].Bounds = bounds(s, level)
	}
}

func rounded(low, high float64) data.Bounds {
	return data.Bounds{Low: data.Some(stats.Round(low)), High: data.Some(stats.Round(high))}
}
