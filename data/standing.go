package data

// Standing is how a study stands to its registration.
type Standing struct {
	// Registration is nil for a study that heed didn't register.
	Registration *Registration
	Deviations   []Deviation
	// Drift is what has changed since the last deviation, and is undeclared.
	Drift []Change
}

// A Design is all that decides a study's result.
type Design struct {
	Plan  *Plan  `yaml:"plan"`
	Rules *Rules `yaml:"rules,omitempty"`
	// Trees holds the digest of each repository.
	Trees ByName `yaml:"trees,omitempty"`
}

// A Registration is a design, frozen.
type Registration struct {
	Digest      string
	HeedVersion string
	Time        string // by the author's clock, which proves nothing
	Design      Design
}

// A Change is one setting whose meaning differs between two designs, or the
// verdicts that today's checkers would change. An empty side was absent.
type Change struct {
	Path string `yaml:"path" json:"path"`
	From string `yaml:"from,omitempty" json:"from"`
	To   string `yaml:"to,omitempty" json:"to"`
}
