package github

import (
	"context"
	"time"

	api "github.com/google/go-github/v93/github"
)

// A search gives at most MaxPages pages of PageSize hits, however many it counts.
const (
	PageSize = 100
	MaxPages = 10
)

const (
	// searchGap keeps under the 10 code searches that a minute allows.
	searchGap = 6500 * time.Millisecond
	// searchTries is how often a search that timed out is made.
	searchTries = 3
)

// A Page is a part of the results of a code search.
type Page struct {
	Total      int
	Incomplete bool // the search timed out each time, and this is the most that it gave
	Hits       []Hit
}

// A Hit is a file that a search found.
type Hit struct {
	Repo, Path    string
	Fork, Private bool
}

// SearchCode returns one page of a code search, counted from 1.
func (c *Client) SearchCode(ctx context.Context, query string, page int) (Page, error) {
	var best Page
	for range searchTries {
		result, err := call(ctx, c, &c.nextSearch, searchGap, func() (*api.CodeSearchResult, *api.Response, error) {
			return c.api.Search.Code(ctx, query, &api.SearchOptions{ListOptions: api.ListOptions{Page: page, PerPage: PageSize}})
		})
		if err != nil {
			return Page{}, err
		}
		p := Page{Total: result.GetTotal(), Incomplete: result.GetIncompleteResults()}
		for _, hit := range result.CodeResults {
			repo := hit.GetRepository()
			p.Hits = append(p.Hits, Hit{repo.GetFullName(), hit.GetPath(), repo.GetFork(), repo.GetPrivate()})
		}
		if !p.Incomplete {
			return p, nil
		}
		if len(p.Hits) >= len(best.Hits) {
			best = p
		}
	}
	return best, nil
}
