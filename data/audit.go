package data

// A Review is a row of the audit table: a stored verdict, and the second
// opinion on it.
type Review struct {
	// Audit counts a study's audits from 1. A set's highest supersedes the rest.
	Audit int    `col:"audit" json:"-"`
	Set   string `col:"set" json:"-"`
	RunID string `col:"run_id" json:"run_id"`
	// Rule is the rule's own ID, even where the verdict leaves it to the cell.
	// It is empty if the study has no active rule for the verdict.
	Rule    string  `col:"rule_id" json:"rule_id"`
	Verdict Outcome `col:"verdict" json:"verdict"`
	// Opinion is obeyed or violated, unknown where the audit abstains, and empty
	// for a verdict that is neither obeyed nor violated.
	Opinion Outcome `col:"opinion" json:"opinion"`
	Reason  string  `col:"reason" json:"reason"`
	// Evidence is the checker's, and is kept only where the two disagree.
	Evidence string `col:"evidence" json:"evidence"`
}

// Disagrees reports whether the audit contradicts the verdict.
func (r Review) Disagrees() bool {
	return (r.Opinion == Obeyed || r.Opinion == Violated) && r.Opinion != r.Verdict
}

// A Ruling is a row of the rulings table: a person's decision on a
// disagreement. It is about the run, so it holds in every verdict set.
type Ruling struct {
	Number  int     `col:"number" json:"number"` // from 1; the highest for a run and rule stands
	RunID   string  `col:"run_id" json:"run_id"`
	Rule    string  `col:"rule_id" json:"rule_id"`
	Verdict Outcome `col:"verdict" json:"verdict"`
	Reason  string  `col:"reason" json:"reason"`
}

// A Label is a row of the labels table: one answer on a blind sheet.
type Label struct {
	Sheet int     `col:"sheet"` // counts imports from 1; the highest for a run and rule stands
	Audit int     `col:"audit"` // whose verdicts the sheet was a sample of
	Set   string  `col:"set"`
	RunID string  `col:"run_id"`
	Rule  string  `col:"rule_id"`
	Label Outcome `col:"label"`
}

// An Audit is where the audit of one verdict set stands.
type Audit struct {
	Set string `json:"verdicts"`
	AuditCoverage
	Rules         []RuleCoverage `json:"rules"`
	Disagreements []Disagreement `json:"disagreements"`
	// Open counts the disagreements without a ruling, and Overruled those whose
	// ruling went against the checker.
	Open      int       `json:"open"`
	Overruled int       `json:"ruled_against_checker"`
	Accuracy  *Accuracy `json:"accuracy"` // nil without labels
}

// AuditCoverage counts obeyed and violated verdicts by what the audit said.
type AuditCoverage struct {
	Audited   int `json:"audited"` // the sum of the others
	Agreed    int `json:"agreed"`
	Disagreed int `json:"disagreed"`
	Abstained int `json:"abstained"`
}

// Judged returns the number of verdicts on which the audit has an opinion.
func (c AuditCoverage) Judged() int { return c.Agreed + c.Disagreed }

// RuleCoverage is the audit's coverage of one rule.
type RuleCoverage struct {
	Rule string `json:"rule_id"`
	AuditCoverage
}

// A Disagreement is a verdict that the audit contradicts.
type Disagreement struct {
	Review
	Ruling *Ruling `json:"ruling"` // nil while it is open
}

// Accuracy is how well a set's violated verdicts match the labels on a
// stratified sample of it.
type Accuracy struct {
	Labelled int `json:"labelled"`
	// The estimates stand for Represented verdicts. Unrepresented ones are in
	// strata without a label.
	Represented   int     `json:"represented"`
	Unrepresented int     `json:"unrepresented"`
	Level         float64 `json:"level"`
	Precision     *Share  `json:"precision"` // nil if no violated verdict has a label
	Recall        *Share  `json:"recall"`    // nil without a violated label, or with labels on violated verdicts alone
}

// A Share is an estimated fraction with its interval.
type Share struct {
	Estimate float64 `json:"estimate"`
	Low      float64 `json:"ci_low"`
	High     float64 `json:"ci_high"`
}
