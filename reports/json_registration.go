package reports

import "github.com/heed/heed/data"

type jsonRegistration struct {
	// Elsewhere says where a plan that heed didn't freeze was registered.
	Elsewhere    string `json:"elsewhere,omitempty"`
	Digest       string `json:"digest,omitempty"`
	Time         string `json:"time,omitempty"`
	HeedVersion  string `json:"heed_version,omitempty"`
	AsRegistered bool   `json:"as_registered"`
}

type jsonAnalysis struct {
	Set       string         `json:"verdicts"`
	Level     float64        `json:"level"`
	Alpha     float64        `json:"alpha"`
	Runs      int            `json:"runs"`
	LeftOut   int            `json:"runs_left_out"`
	Early     int            `json:"runs_before_registration"`
	Unscored  int            `json:"runs_unscored"`
	Contrasts []jsonContrast `json:"contrasts"`
}

type jsonDeviation struct {
	data.Deviation
	// OutcomesExisted is null where it isn't known, and Effect where none can be computed.
	OutcomesExisted *bool       `json:"outcomes_existed"`
	Effect          *jsonEffect `json:"effect"`
}

type jsonEffect struct {
	FromSet string `json:"from_verdicts"`
	ToSet   string `json:"to_verdicts"`
	jsonRunChanges
	Phases            []jsonPhaseChanges `json:"phases"`
	Contrasts         []jsonMove         `json:"contrasts"`
	ConclusionChanged bool               `json:"conclusion_changed"`
}

type jsonRunChanges struct {
	Added   int `json:"runs_added"`
	LeftOut int `json:"runs_left_out"`
	Flipped int `json:"verdicts_flipped"`
}

type jsonPhaseChanges struct {
	Phase string `json:"phase"`
	jsonRunChanges
}

type jsonMove struct {
	ID                string    `json:"id"`
	Before            *jsonGist `json:"before"`
	After             *jsonGist `json:"after"`
	ConclusionChanged bool      `json:"conclusion_changed"`
}

type jsonGist struct {
	Estimated   bool    `json:"-"`
	Effect      float64 `json:"effect"`
	Low         float64 `json:"ci_low"`
	High        float64 `json:"ci_high"`
	PAdjusted   float64 `json:"p_adj"`
	Significant bool    `json:"significant"`
}

type jsonMeasure struct {
	Metric     string  `json:"metric"`
	AddedLater bool    `json:"added_after_registration"`
	Set        string  `json:"verdicts"`
	Phase      string  `json:"phase"`
	Arm        string  `json:"arm"`
	Count      int     `json:"count"`
	Of         int     `json:"of"`
	Low        float64 `json:"ci_low"`
	High       float64 `json:"ci_high"`
}

func (r *report) registrationJSON() *jsonRegistration {
	switch reg := r.Registration; {
	case reg != nil:
		return &jsonRegistration{Digest: reg.Digest, Time: reg.Time, HeedVersion: reg.HeedVersion, AsRegistered: r.asRegistered()}
	case r.registered():
		return &jsonRegistration{Elsewhere: r.Source.Registered}
	}
	return nil
}

func (r *report) analysisJSON(v *version) *jsonAnalysis {
	if v == nil {
		return nil
	}
	a := v.Plan.Analysis
	contrasts := each(v.Findings.Estimates, func(e data.Estimate) jsonContrast { return r.contrastJSON(v.report, e) })
	return &jsonAnalysis{v.Set, a.Level, a.Alpha, v.Runs, v.LeftOut, v.Early, v.Unscored, contrasts}
}

func (r *report) deviationJSON(d data.Deviation) jsonDeviation {
	existed, known := r.outcomesExisted(d)
	out := jsonDeviation{Deviation: d, OutcomesExisted: when(known, &existed)}
	e := r.effectOf(d)
	if !e.Computed {
		return out
	}
	gist := func(g data.Gist) *jsonGist { return when(g.Estimated, new(jsonGist(g))) }
	out.Effect = &jsonEffect{
		FromSet: e.FromSet, ToSet: e.ToSet, ConclusionChanged: len(where(e.moves, reversal)) > 0,
		Phases: each(e.runs, func(row data.DeviationRuns) jsonPhaseChanges {
			return jsonPhaseChanges{row.Phase, jsonRunChanges{row.Added, row.LeftOut, row.Flipped}}
		}),
		Contrasts: each(e.moves, func(m data.DeviationMove) jsonMove {
			return jsonMove{m.Contrast, gist(m.Before), gist(m.After), reversal(m)}
		}),
	}
	for _, row := range e.runs {
		out.Effect.Added += row.Added
		out.Effect.LeftOut += row.LeftOut
		out.Effect.Flipped += row.Flipped
	}
	return out
}

func (r *report) measureJSON(m data.Measure) jsonMeasure {
	return jsonMeasure{m.Metric, r.addedLater(m.Metric), m.Set, m.Phase, m.Arm, m.Count, m.Of, m.Low, m.High}
}
