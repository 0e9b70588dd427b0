package data

// A Metric is a descriptive share that a plan may ask for, arm by arm.
type Metric struct {
	Name string
	// Meaning follows "the share of" in a sentence.
	Meaning string
	// Count gives its numerator and denominator.
	Count func(Outcomes, Usage) (part, whole int)
}

// Metrics returns every metric that heed knows.
func Metrics() []Metric {
	return []Metric{
		{"exercised_share", "scored runs that exercised the rule", func(o Outcomes, _ Usage) (int, int) { return o.Exercised(), o.Scored() }},
		{"unknown_share", "scored runs that lack the evidence for a verdict", func(o Outcomes, _ Usage) (int, int) { return o.Unknown, o.Scored() }},
		{"blocked_share", "scored runs in which a hook denied an action", func(o Outcomes, _ Usage) (int, int) { return o.Blocked, o.Scored() }},
		{"failed_share", "all runs that did not complete", func(_ Outcomes, u Usage) (int, int) { return u.Failed, u.Runs }},
	}
}

// A Measure is a row of the metrics table: one metric in one arm of one phase,
// under the latest set that scored the phase, with its Wilson interval.
type Measure struct {
	Metric string  `col:"metric"`
	Set    string  `col:"set"`
	Phase  string  `col:"phase"`
	Arm    string  `col:"arm"`
	Count  int     `col:"count"`
	Of     int     `col:"of"`
	Low    float64 `col:"ci_low"`
	High   float64 `col:"ci_high"`
}
