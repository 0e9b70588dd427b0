package survey_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/heed/heed/data"
	"github.com/heed/heed/survey"
)

func shareOf(files []data.SurveyedFile, name string) data.SurveyShare {
	shares := survey.Shares(files, nil)
	return shares[slices.IndexFunc(shares, func(s data.SurveyShare) bool { return s.Name == name })]
}

func TestMeanHasStudentsInterval(t *testing.T) {
	var files []data.SurveyedFile
	for i, rules := range []int{8, 9, 10, 11, 12} {
		files = append(files, data.SurveyedFile{Repo: fmt.Sprint(i), Rules: rules})
	}
	half := 2.776445 * math.Sqrt(2.5/5) // t at 4 degrees of freedom
	if got := shareOf(files, "mean"); math.Abs(got.Low.Value-(10-half)) > 1e-5 || math.Abs(got.High.Value-(10+half)) > 1e-5 {
		t.Errorf("got %+v, want 10 ± %v", got, half)
	}
	at90 := []data.SurveyShare{shareOf(files, "mean")}
	if survey.SetLevel(0.9, data.SurveyTotals{}, nil, at90); math.Abs(at90[0].High.Value-10-2.131847*math.Sqrt(2.5/5)) > 1e-5 {
		t.Errorf("at 90%% got %+v", at90)
	}
	if got := shareOf(files, "checkable"); got.Low != data.Some(0.0) || got.High.Value < 0.4 {
		t.Errorf("none checkable in five repositories gave %+v", got)
	}
	if got := shareOf(files[:1], "checkable"); got.Low.Known || got.High.Known {
		t.Errorf("one repository gave %+v", got)
	}
}

// Repositories differ widely in their share, so an interval that took rules or
// files as independent would miss about half of the time.
func TestIntervalsCoverWithClusters(t *testing.T) {
	const surveys, truth = 500, 0.25
	random, covered := rand.New(rand.NewPCG(1, 2)), 0
	for range surveys {
		var files []data.SurveyedFile
		for repo := range 60 {
			p := math.Pow(random.Float64(), 3)
			for range 1 + random.IntN(4) {
				f := data.SurveyedFile{Repo: fmt.Sprint(repo), Rules: random.IntN(30)}
				for range f.Rules {
					if random.Float64() < p {
						f.Checkable++
					}
				}
				files = append(files, f)
			}
		}
		if s := shareOf(files, "checkable"); s.Low.Value <= truth && truth <= s.High.Value {
			covered++
		}
	}
	if coverage := float64(covered) / surveys; coverage < 0.92 || coverage > 0.98 {
		t.Errorf("the 95%% interval covered in %v of surveys", coverage)
	}
}

func TestSlicesTileThePublishedRange(t *testing.T) {
	all := survey.Slices()
	first, last := all[0], all[len(all)-1]
	if len(all) != 40 || first.MinBytes != 120 || first.MaxBytes != 139 || last.MinBytes != 55982 || last.MaxBytes != 65535 {
		t.Errorf("%d slices, from %+v to %+v", len(all), first, last)
	}
	for i, s := range all[1:] {
		if s.MinBytes != all[i].MaxBytes+1 {
			t.Errorf("%+v doesn't follow %+v", s, all[i])
		}
	}
}
