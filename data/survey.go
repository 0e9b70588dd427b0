package data

// A SurveyedFile is a row of the survey table, which is sorted by repository
// and path. It holds an address and counts, never the file's text.
type SurveyedFile struct {
	Repo      string `col:"repo"`
	Path      string `col:"path"`
	Commit    string `col:"commit"`
	Bytes     int    `col:"bytes"`
	Rules     int    `col:"rules"`
	Checkable int    `col:"checkable"`
	PreTool   int    `col:"pre_tool"` // rules that a hook can enforce before the action
	// ByType splits Checkable by checker, sorted by name and without zeros.
	ByType []TypeCount `col:"by_type"`
}

// A TypeCount is the number of rules that one type of checker covers.
type TypeCount struct {
	Type  string `json:"type"`
	Rules int    `json:"rules"`
}

// SurveyTotals is the one row of the survey_totals table.
type SurveyTotals struct {
	Repos          int     `col:"repos"`
	Files          int     `col:"files"`
	Rules          int     `col:"rules"`
	Median         float64 `col:"median"` // this and the next three are rules a file
	Mean           float64 `col:"mean"`
	P90            int     `col:"p90"` // the sorted value at index floor(0.9 * files)
	Max            int     `col:"max"`
	FilesWithNone  int     `col:"files_with_none"`
	Checkable      int     `col:"checkable"`
	FilesCheckable int     `col:"files_checkable"` // files with a checkable rule
	PreTool        int     `col:"pre_tool"`
}

// A SurveyType is a row of the survey_types table, which ranks the types of
// rule by the repositories that have one, then by rules, then by name.
type SurveyType struct {
	Type  string `col:"type"`
	Repos int    `col:"repos"`
	Rules int    `col:"rules"`
}
