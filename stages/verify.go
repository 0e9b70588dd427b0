package stages

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/heed/heed/pipeline"
)

// Verify hashes everything that the study stores, derives everything again
// without the cache, and compares: with heed.lock, with the cache, and with any
// report in the study's folder. What it finds wrong is in the checks; an error
// means that it could not look.
func (s *Study) Verify(ctx context.Context) ([]pipeline.Check, error) {
	release, err := s.runner.Hold(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	v, err := s.runner.Verify(ctx, s.graph())
	if err != nil {
		return nil, err
	}
	defer v.Close()
	for i := range v.Checks {
		switch check := &v.Checks[i]; {
		case check.Stage == summariesName && len(check.Findings) == 0:
			check.Findings = s.unlistedFiles(slices.Concat(v.Outputs(summariesName), v.Outputs(auditName), v.Outputs(censusName)))
		case check.Stage == censusName && len(check.Findings) == 0:
			check.Findings = s.staleCensus(v)
		case check.Stage == reportName:
			stale, err := s.staleFiles(v.Outputs(reportName))
			if err != nil {
				return nil, err
			}
			check.Findings = append(check.Findings, stale...)
		}
	}
	return v.Checks, nil
}

// unlistedFiles finds tables that a reader of the folder would take for part of the study.
func (s *Study) unlistedFiles(listed []pipeline.Artefact) []pipeline.Finding {
	var findings []pipeline.Finding
	for _, name := range s.summaryFiles() {
		if !slices.ContainsFunc(listed, func(a pipeline.Artefact) bool { return a.Name == name }) {
			findings = append(findings, pipeline.Finding{
				Problem: pipeline.Damaged,
				Detail:  s.path(name) + " is not in " + lockFile + ", so no report uses it; remove it, or restore the lock that lists it",
			})
		}
	}
	return findings
}

// staleFiles compares the report in the study's folder, if any, with a fresh one.
func (s *Study) staleFiles(fresh []pipeline.Artefact) ([]pipeline.Finding, error) {
	var findings []pipeline.Finding
	for _, a := range fresh {
		content, err := fs.ReadFile(s.folder, a.Name)
		switch {
		case errors.Is(err, fs.ErrNotExist) || a.Name == headlineFile || a.Name == surveyHeadlineFile:
		case err != nil:
			return nil, err
		case pipeline.Sum(content) != a.Digest:
			findings = append(findings, pipeline.Finding{
				Problem: pipeline.Outdated,
				Detail:  s.path(a.Name) + " is not what the plan and summaries give; `heed report` rewrites it",
			})
		}
	}
	return findings, nil
}
