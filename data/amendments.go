package data

// Amendments are how a registered study's results depend on the changes to its
// plan. Each field is a table, and all are empty for a study that wasn't registered.
type Amendments struct {
	Versions  []Version // the registered one, then the amended one
	Estimates []VersionEstimate
	Effects   []DeviationEffect // one a deviation
	Runs      []DeviationRuns
	Moves     []DeviationMove
}

// VersionName names one of the two analyses that a registered study reports.
type VersionName string

// The analyses of a registered study.
const (
	Registered VersionName = "registered" // the registered plan and the first verdict set
	Amended    VersionName = "amended"    // today's plan and the latest set
)

// A Version is a row of the versions table: the runs behind one analysis.
type Version struct {
	Name VersionName `col:"version"`
	Set  string      `col:"set"` // empty while no run has a verdict
	// Runs are those of every status that it keeps. It leaves out a run that its
	// plan doesn't cover, if another version of the plan does.
	Runs    int `col:"runs"`
	LeftOut int `col:"left_out"`
	// Early counts the kept runs that entered the study before heed registered it.
	Early int `col:"early"`
	// Unscored counts the experiment's completed runs that Set has no verdict for.
	Unscored int `col:"unscored"`
}

// A VersionEstimate is a row of the version_estimates table: one contrast in one analysis.
type VersionEstimate struct {
	Version VersionName `col:"version"`
	Estimate
}

// A DeviationEffect is a row of the deviation_effects table.
type DeviationEffect struct {
	Deviation int `col:"deviation"`
	// Computed is false for prose that names no set or phase that the study has.
	Computed bool `col:"computed"`
	// The verdict sets in force before and after it.
	FromSet string `col:"from_set"`
	ToSet   string `col:"to_set"`
}

// DeviationRuns is a row of the deviation_runs table: what one deviation did to one phase.
type DeviationRuns struct {
	Deviation int    `col:"deviation"`
	Phase     string `col:"phase"`
	Added     int    `col:"added"`
	LeftOut   int    `col:"left_out"`
	// Flipped counts the verdicts of completed runs that the two sets give differently.
	Flipped int `col:"flipped"`
}

// A DeviationMove is a row of the deviation_moves table: one contrast, before
// and after one deviation.
type DeviationMove struct {
	Deviation int    `col:"deviation"`
	Contrast  string `col:"contrast"`
	Before    Gist   `col:"before_"`
	After     Gist   `col:"after_"`
}

// A Gist is what a conclusion is drawn from. It is zero where there is no estimate.
type Gist struct {
	Estimated   bool    `col:"estimated"`
	Effect      float64 `col:"effect"`
	Low         float64 `col:"ci_low"`
	High        float64 `col:"ci_high"`
	PAdjusted   float64 `col:"p_adj"`
	Significant bool    `col:"significant"`
}

// Gist returns the gist of an estimate.
func (e Estimate) Gist() Gist { return Gist{true, e.Effect, e.Low, e.High, e.PAdjusted, e.Significant} }

// Reverses reports whether two estimates of a contrast lead to different conclusions.
func (g Gist) Reverses(h Gist) bool {
	return g.Estimated && h.Estimated && (g.Significant != h.Significant || g.Significant && g.Effect*h.Effect < 0)
}
