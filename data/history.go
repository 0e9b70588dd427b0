package data

// A Deviation is one numbered change to a plan after its registration.
type Deviation struct {
	Number int    `yaml:"number" json:"number"`
	Change string `yaml:"change" json:"change"`
	Reason string `yaml:"reason" json:"reason"`
	// Set is the verdict set that the change produced, if any.
	Set string `yaml:"set,omitempty" json:"set,omitempty"`
	// Phases are those that it added or set aside, if any.
	Phases []string `yaml:"phases,omitempty" json:"phases,omitempty"`

	// The rest is noted by heed, and absent from a deviation written in prose.
	Changes []Change `yaml:"changes,omitempty" json:"changes,omitempty"`
	// RunsBefore and VerdictsBefore say what outcomes already existed.
	RunsBefore     int `yaml:"runs_before" json:"runs_before"`
	VerdictsBefore int `yaml:"verdicts_before" json:"verdicts_before"`
	// Digest covers the deviation and, through Previous, all that came before it.
	Previous string `yaml:"previous" json:"previous,omitempty"`
	Digest   string `yaml:"digest" json:"digest,omitempty"`
	// Design is the one that the deviation left in force.
	Design *Design `yaml:"-" json:"-"`
}

// A Source is a source.yaml: what is known of imported results beyond their
// rows. It belongs to the results, so a new study of the same plan has none.
type Source struct {
	Version int `yaml:"version" json:"-"`
	// Credit and URL name the people whose results these are.
	Credit string `yaml:"credit" json:"credit"`
	URL    string `yaml:"url" json:"url,omitempty"`
	// Registered says where the plan was registered, if it was.
	Registered string `yaml:"registered" json:"registered,omitempty"`
	// Caution opens every report, as for runs that no agent made.
	Caution string `yaml:"caution" json:"caution,omitempty"`
	// Notes are facts about the runs: dates, model, agent versions.
	Notes []string `yaml:"notes" json:"notes,omitempty"`
	// Reported are survey figures known only in total. They are shown as
	// reported, never as recomputed.
	Reported []string `yaml:"reported" json:"reported,omitempty"`
}
