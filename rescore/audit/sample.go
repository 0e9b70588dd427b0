package audit

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math"
	"slices"

	"github.com/heed/heed/data"
	"github.com/heed/heed/stats"
)

// ID returns the name under which a review appears on a sheet. It says nothing
// of the run, and starts with a letter so that no spreadsheet takes it for a number.
func ID(r data.Review, seed uint64) string { return "s" + draw("id", r, seed)[:14] }

// draw is a review's own random number for one purpose.
func draw(purpose string, r data.Review, seed uint64) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%s %d %q %q %q", purpose, seed, r.Set, r.RunID, r.Rule)))
}

// stratify groups reviews by rule and verdict. Those without a rule can't be labelled.
func stratify(reviews []data.Review) [][]data.Review {
	order := func(a, b data.Review) int {
		return cmp.Or(cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Verdict, b.Verdict))
	}
	var strata [][]data.Review
	for _, r := range slices.SortedStableFunc(slices.Values(reviews), order) {
		switch n := len(strata); {
		case r.Rule == "":
		case n > 0 && order(strata[n-1][0], r) == 0:
			strata[n-1] = append(strata[n-1], r)
		default:
			strata = append(strata, []data.Review{r})
		}
	}
	return strata
}

// Sample draws up to n reviews, in shuffled order, and counts the strata. Each
// rule and verdict gets one, and then a share by the square root of its size,
// so rare verdicts are oversampled. A larger sample holds every smaller one.
func Sample(reviews []data.Review, n int, seed uint64) (sample []data.Review, strata int) {
	groups := stratify(reviews)
	type ticket struct {
		data.Review
		turn float64
		lot  string
	}
	byLot := func(a, b ticket) int { return cmp.Or(cmp.Compare(a.turn, b.turn), cmp.Compare(a.lot, b.lot)) }
	var queue []ticket
	for _, group := range groups {
		start := len(queue)
		for _, r := range group {
			queue = append(queue, ticket{Review: r, lot: draw("sample", r, seed)})
		}
		slices.SortFunc(queue[start:], byLot)
		for i := range group {
			queue[start+i].turn = float64(i) / math.Sqrt(float64(len(group)))
		}
	}
	// Ties go by stratum: by lot, they would favour the large ones.
	slices.SortStableFunc(queue, func(a, b ticket) int { return cmp.Compare(a.turn, b.turn) })
	queue = queue[:min(max(n, 0), len(queue))]
	for i := range queue {
		queue[i].turn, queue[i].lot = 0, ID(queue[i].Review, seed)
	}
	slices.SortFunc(queue, byLot)
	for _, t := range queue {
		sample = append(sample, t.Review)
	}
	return sample, len(groups)
}

// A stratum is size verdicts, of which some were labelled and some of those violated.
type stratum struct{ size, labelled, violated float64 }

func (rec Record) accuracy(set string, level float64) *data.Accuracy {
	labels, audit := map[key]data.Outcome{}, 0
	for _, l := range rec.Labels {
		if l.Set == set {
			labels[key{l.RunID, l.Rule}], audit = l.Label, l.Audit
		}
	}
	if len(labels) == 0 {
		return nil
	}
	a := &data.Accuracy{Level: level}
	var flagged, passed []stratum
	for _, group := range stratify(rec.rowsOf(set, audit)) {
		s := stratum{size: float64(len(group))}
		for _, r := range group {
			label, ok := labels[key{r.RunID, r.Rule}]
			if ok {
				s.labelled++
				a.Labelled++
			}
			if label == data.Violated {
				s.violated++
			}
		}
		switch {
		case s.labelled == 0:
			a.Unrepresented += len(group)
			continue
		case group[0].Verdict == data.Violated:
			flagged = append(flagged, s)
		default:
			passed = append(passed, s)
		}
		a.Represented += len(group)
	}
	if len(flagged) == 0 {
		return a
	}
	hit, nFlagged := weigh(flagged, level)
	a.Precision = rounded(hit)
	if len(passed) == 0 {
		return a
	}
	missed, nPassed := weigh(passed, level)
	recall := func(hit, missed float64) float64 {
		if hit == 0 {
			return 0
		}
		return hit * nFlagged / (hit*nFlagged + missed*nPassed)
	}
	if hit.Estimate+missed.Estimate > 0 {
		a.Recall = rounded(data.Share{
			Estimate: recall(hit.Estimate, missed.Estimate), Low: recall(hit.Low, missed.High), High: recall(hit.High, missed.Low),
		})
	}
	return a
}

// weigh estimates the share of the strata's verdicts that would be labelled
// violated. The interval is Wilson's at an effective sample size: Kish's, or
// less if the variance within strata says so.
func weigh(strata []stratum, level float64) (share data.Share, size float64) {
	var violated, kish, variance float64
	for _, s := range strata {
		p := s.violated / s.labelled
		size += s.size
		violated += s.size * p
		kish += s.size * s.size / s.labelled
		variance += s.size * s.size * p * (1 - p) / max(s.labelled-1, 1)
	}
	p, n := violated/size, size*size/kish
	if variance > 0 {
		n = min(n, p*(1-p)*size*size/variance)
	}
	z := math.Sqrt2 * math.Erfinv(level)
	centre, half := (p*n+z*z/2)/(n+z*z), z*math.Sqrt(p*(1-p)*n+z*z/4)/(n+z*z)
	share = data.Share{Estimate: p, Low: centre - half, High: centre + half}
	// Rounding must not leave a limit a hair from 0 or 1.
	if p == 0 {
		share.Low = 0
	}
	if p == 1 {
		share.High = 1
	}
	return share, size
}

func rounded(s data.Share) *data.Share {
	return &data.Share{Estimate: stats.Round(s.Estimate), Low: stats.Round(s.Low), High: stats.Round(s.High)}
}
