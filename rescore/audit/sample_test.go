package audit

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/heed/heed/data"
)

// population has errors that differ by stratum, so an unweighted estimate is far out.
func population() (reviews []data.Review, truth map[string]data.Outcome, precision, recall float64) {
	truth = map[string]data.Outcome{}
	var hit, flagged, broken float64
	for _, s := range []struct {
		rule         string
		verdict      data.Outcome
		size, broken int
	}{
		{"a", breaks, 200, 190},
		{"b", breaks, 15, 3},
		{"a", obeys, 400, 12},
		{"b", obeys, 20, 10},
		{"b", data.NotExercised, 60, 6},
	} {
		for i := range s.size {
			id := fmt.Sprint(len(reviews))
			reviews = append(reviews, data.Review{Audit: 1, Set: "s", RunID: id, Rule: s.rule, Verdict: s.verdict})
			if truth[id] = obeys; i < s.broken {
				truth[id] = breaks
			}
		}
		if broken += float64(s.broken); s.verdict == breaks {
			hit, flagged = hit+float64(s.broken), flagged+float64(s.size)
		}
	}
	return reviews, truth, hit / flagged, hit / broken
}

func TestAccuracyIsUnbiasedAndCovers(t *testing.T) {
	const draws = 400
	reviews, truth, precision, recall := population()
	var mean, covered [2]float64
	for seed := range uint64(draws) {
		rec := Record{Reviews: reviews}
		sample, _ := Sample(reviews, 100, seed)
		for _, r := range sample {
			rec.Labels = append(rec.Labels, data.Label{Audit: 1, Set: "s", RunID: r.RunID, Rule: r.Rule, Label: truth[r.RunID]})
		}
		a := rec.accuracy("s", 0.95)
		for i, s := range []*data.Share{a.Precision, a.Recall} {
			mean[i] += s.Estimate / draws
			if want := []float64{precision, recall}[i]; s.Low <= want && want <= s.High {
				covered[i] += 1.0 / draws
			}
		}
	}
	t.Logf("precision %.3f and recall %.3f: means %.3f, coverage %.3f", precision, recall, mean, covered)
	if math.Abs(mean[0]-precision) > 0.01 || math.Abs(mean[1]-recall) > 0.01 || min(covered[0], covered[1]) < 0.94 {
		t.Error("the estimates are biased, or their intervals too narrow")
	}
}

func TestSample(t *testing.T) {
	reviews, _, _, _ := population()
	small, strata := Sample(reviews, 5, 1)
	large, _ := Sample(reviews, 60, 1)
	if strata != 5 || len(stratify(small)) != 5 {
		t.Errorf("a sample of 5 reaches %d of %d strata", len(stratify(small)), strata)
	}
	if slices.ContainsFunc(small, func(r data.Review) bool { return !slices.Contains(large, r) }) {
		t.Error("the larger sample lacks part of the smaller")
	}
	if rare := stratify(large)[4]; len(rare) < 4 {
		t.Errorf("the rarest stratum has %d rows", len(rare))
	}
	if slices.Equal(large, slices.Concat(stratify(large)...)) {
		t.Error("the sample is in the order of its strata")
	}
	if all, _ := Sample(reviews, 1e6, 1); len(all) != len(reviews) {
		t.Errorf("asked for more than there are, got %d", len(all))
	}
}

func TestSupersede(t *testing.T) {
	disputed := data.Review{Set: "s", RunID: "1", Rule: "a", Verdict: obeys, Opinion: breaks}
	agreed := data.Review{Set: "s", RunID: "2", Rule: "a", Verdict: obeys, Opinion: obeys}
	var rec Record
	rec.Reviews = rec.Supersede("s", []data.Review{agreed, disputed})
	if next := rec.Supersede("s", []data.Review{agreed}); next != nil {
		t.Errorf("losing a run made a new audit: %v", next)
	}
	agreed.Opinion = unclear
	rec.Reviews = append(rec.Reviews, rec.Supersede("s", []data.Review{agreed})...)
	if a := rec.Summary("s", 0.95); a.AuditCoverage != (data.AuditCoverage{Audited: 2, Disagreed: 1, Abstained: 1}) || a.Open != 1 {
		t.Errorf("after a second audit: %+v", a)
	}
	rec.Rulings = []data.Ruling{{RunID: "1", Rule: "a", Verdict: obeys}, {RunID: "1", Rule: "a", Verdict: breaks}}
	if a := rec.Summary("s", 0.95); a.Open != 0 || a.Overruled != 1 {
		t.Errorf("after two rulings: %+v", a)
	}
}
