package stages

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/heed/heed/data"
	"github.com/heed/heed/data/table"
	"github.com/heed/heed/pipeline"
	"github.com/heed/heed/survey"
)

// A remoteCrawl stores each search and each visit as a unit, keyed by what was
// asked. The draw is a function of those units, so starting again resumes.
type remoteCrawl struct {
	*Study
	github *survey.GitHub
	note   func(string)
}

// A request is a unit's worth of calls to GitHub. Its label is its whole key.
type request struct {
	label string
	make  func(context.Context, *encodedFiles) error
}

// answers makes the requests that the study hasn't, one at a time, and returns
// the unit of each. It stops at the first that fails.
func (c remoteCrawl) answers(ctx context.Context, what string, requests []request) ([]pipeline.Done, error) {
	defer func(jobs int) { c.runner.Jobs = jobs }(c.runner.Jobs)
	c.runner.Jobs = 1
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	units := make([]pipeline.Unit, len(requests))
	for i, r := range requests {
		units[i] = pipeline.Unit{
			Label: r.label, Params: []pipeline.Param{{Name: "github", Value: r.label}},
			Run: func(ctx context.Context, job *pipeline.Job) error {
				if i%10 == 0 {
					c.note(fmt.Sprintf("crawl: %s %d of %d", what, i+1, len(requests)))
				}
				var files encodedFiles
				if err := r.make(ctx, &files); err != nil {
					stop(fmt.Errorf("%s: %w", r.label, err))
					return ctx.Err()
				}
				return files.save(job, "")
			},
		}
	}
	stored, err := c.crawl(ctx, units)
	if errors.Is(err, context.Canceled) {
		err = context.Cause(ctx)
	}
	if err != nil {
		return nil, err
	}
	byLabel := make(map[string]pipeline.Done, len(stored))
	for _, u := range stored {
		byLabel[u.Label] = u
	}
	answers := make([]pipeline.Done, len(requests))
	for i, r := range requests {
		answers[i] = byLabel[r.label]
	}
	return answers, nil
}

// search returns the repositories that code search finds, and notes in the index how it went.
func (c remoteCrawl) search(ctx context.Context, in *index) (names []string, err error) {
	var requests []request
	for _, slice := range survey.Slices() {
		label := fmt.Sprintf("search of %d to %d bytes with seed %d", slice.MinBytes, slice.MaxBytes, in.Seed)
		requests = append(requests, request{label, func(ctx context.Context, files *encodedFiles) error {
			found, err := c.github.Search(ctx, slice, in.Seed)
			return errors.Join(err, encode(files, table.Searches, "", []data.Search{found}))
		}})
	}
	units, err := c.answers(ctx, "size slice", requests)
	if err != nil {
		return nil, err
	}
	for _, u := range units {
		for found, err := range scan(table.Searches, u.Artefacts) {
			if err != nil {
				return nil, err
			}
			names = append(names, found.Repos...)
			if in.Slices++; found.Incomplete {
				in.Incomplete++
			}
		}
	}
	if len(names) == 0 {
		return nil, errors.New("the searches found no public repository with a root AGENTS.md; another --seed searches again")
	}
	return names, nil
}

// draw visits repositories until the sample is full, and enters them in the index.
func (c remoteCrawl) draw(ctx context.Context, in *index, names []string) error {
	sample := survey.NewSample(names, in.Sample, in.Seed)
	for next := sample.Next(); len(next) > 0; next = sample.Next() {
		requests := make([]request, len(next))
		for i, name := range next {
			requests[i] = request{"repository " + strings.ToLower(name), func(ctx context.Context, files *encodedFiles) error {
				v, err := c.github.Visit(ctx, name)
				return errors.Join(err, encode(files, table.Repos, "", []data.CrawledRepo{v.CrawledRepo}), encode(files, table.Files, "", v.Files))
			}}
		}
		units, err := c.answers(ctx, "repository", requests)
		if err != nil {
			return err
		}
		for _, u := range units {
			var repos []data.CrawledRepo
			var files []data.CrawledFile
			if err := (bindings{bind(table.Repos, &repos), bind(table.Files, &files)}).load(u.Artefacts); err != nil {
				return err
			}
			for _, repo := range repos {
				if sample.Add(survey.Visit{CrawledRepo: repo, Files: files}) {
					in.Units = append(in.Units, u.Key.String())
				}
			}
		}
	}
	in.repos = sample.Repos
	return nil
}
