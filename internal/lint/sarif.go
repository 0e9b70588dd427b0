package lint

import (
	"io"
	"net/url"
	"slices"
	"strings"
)

// These are the parts of SARIF 2.1.0 that code-scanning services read.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name  string      `json:"name"`
				Rules []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		Results []sarifResult `json:"results"`
	}
	sarifRule struct {
		ID            string    `json:"id"`
		Description   sarifText `json:"shortDescription"`
		Configuration struct {
			Level Severity `json:"level"`
		} `json:"defaultConfiguration"`
	}
	sarifResult struct {
		RuleID    string          `json:"ruleId"`
		RuleIndex int             `json:"ruleIndex"`
		Level     Severity        `json:"level"`
		Message   sarifText       `json:"message"`
		Locations []sarifLocation `json:"locations"`
		Related   []sarifLocation `json:"relatedLocations,omitempty"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifLocation struct {
		ID       int `json:"id,omitempty"`
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine int `json:"startLine"`
				EndLine   int `json:"endLine"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
)

// sarifLinks keeps a rule's own brackets from being read as an embedded link.
var sarifLinks = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)

// WriteSARIF writes the findings as a SARIF 2.1.0 log.
func (r *Report) WriteSARIF(w io.Writer) error {
	run := sarifRun{Results: []sarifResult{}}
	run.Tool.Driver.Name = "heed"
	for _, t := range tests {
		rule := sarifRule{ID: t.code, Description: sarifText{t.summary}}
		rule.Configuration.Level = t.severity
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, rule)
	}
	for _, f := range r.Findings {
		result := sarifResult{
			RuleID: f.Code, RuleIndex: slices.IndexFunc(tests, func(t test) bool { return t.code == f.Code }), Level: f.Severity,
			Message: sarifText{sarifLinks.Replace(f.Message + ". Fix: " + f.Fix + ".")}, Locations: []sarifLocation{f.sarif(0)},
		}
		for i, p := range f.Related {
			result.Related = append(result.Related, p.sarif(i+1))
		}
		run.Results = append(run.Results, result)
	}
	return writeJSON(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

func (p Place) sarif(id int) sarifLocation {
	l := sarifLocation{ID: id}
	l.Physical.Artifact.URI = (&url.URL{Path: p.File}).String()
	l.Physical.Region.StartLine, l.Physical.Region.EndLine = max(p.Line, 1), max(p.EndLine, p.Line, 1)
	return l
}
