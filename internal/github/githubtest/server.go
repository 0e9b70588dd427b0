// Package githubtest serves, on loopback, the part of GitHub's REST API that a
// survey uses, as GitHub documents it: limits and faults included.
package githubtest

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// Token is the only token that a server accepts.
const Token = "ghp_made-up-for-tests"

// A Repo is a repository that a server holds.
type Repo struct {
	Name          string
	Files         map[string]string // by path; a content of "-> TARGET" is a link
	Fork, Private bool
	Formerly      string // a name that redirects here, and that the search index still has
	Status        int    // of every request about it, though the search index still has it
	Truncated     bool   // its recursive tree is cut short
}

// A Server is also the clock of its clients: sleeping moves its time on at once.
type Server struct {
	URL string

	repos []Repo
	tb    testing.TB

	mu         sync.Mutex
	fault      func(http.ResponseWriter, *http.Request) bool
	now        time.Time
	requests   []string
	searches   []time.Time
	incomplete int
}

// New starts a server that lasts as long as the test. It fails the test if a
// client searches more often than GitHub allows.
func New(tb testing.TB, repos ...Repo) *Server {
	s := &Server{repos: repos, tb: tb, now: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /search/code", s.search)
	mux.HandleFunc("GET /repos/{owner}/{name}", s.about(describe))
	mux.HandleFunc("GET /repos/{owner}/{name}/git/ref/heads/main", s.about(head))
	mux.HandleFunc("GET /repos/{owner}/{name}/git/trees/{sha}", s.about(tree))
	mux.HandleFunc("GET /repos/{owner}/{name}/git/blobs/{sha}", s.about(blob))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.requests = append(s.requests, r.URL.RequestURI())
		fault := s.fault
		s.mu.Unlock()
		w.Header().Set("Date", s.Now().Format(http.TimeFormat))
		switch auth := r.Header.Get("Authorization"); {
		case fault != nil && fault(w, r):
		case auth != "Bearer "+Token && (auth != "" || r.URL.Path == "/search/code"):
			Fail(w, http.StatusUnauthorized, "Bad credentials")
		default:
			mux.ServeHTTP(w, r)
		}
	}))
	tb.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Intercept shows each request to fault, which reports whether it has answered it.
func (s *Server) Intercept(fault func(http.ResponseWriter, *http.Request) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fault = fault
}

// TimeOut makes the next n searches give half of their hits, as incomplete_results.
func (s *Server) TimeOut(n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.incomplete = n
}

// Requests returns the requests since it was last called.
func (s *Server) Requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	requests := s.requests
	s.requests = nil
	return requests
}

// Now returns the server's time.
func (s *Server) Now() time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.now
}

// Sleep moves the server's time on.
func (s *Server) Sleep(ctx context.Context, d time.Duration) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.now = s.now.Add(d)
	return ctx.Err()
}

type object = map[string]any

func reply(w http.ResponseWriter, body object) {
	_ = json.NewEncoder(w).Encode(body) // the client may have gone
}

// Fail answers with an error in GitHub's form.
func Fail(w http.ResponseWriter, status int, message string) {
	w.WriteHeader(status)
	reply(w, object{"message": message})
}

func (s *Server) search(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.searches = append(s.searches, s.now)
	if n := len(s.searches); n > 10 && s.now.Sub(s.searches[n-11]) <= time.Minute {
		s.tb.Errorf("search %d is the eleventh within a minute", n)
	}
	var low, high int
	page, _ := strconv.Atoi(r.FormValue("page"))
	size, _ := strconv.Atoi(r.FormValue("per_page"))
	if _, err := fmt.Sscanf(r.FormValue("q"), "filename:AGENTS.md path:/ size:%d..%d", &low, &high); err != nil || page < 1 || size > 100 {
		Fail(w, http.StatusUnprocessableEntity, "Validation Failed")
		return
	}
	if page*size > 1000 {
		Fail(w, http.StatusUnprocessableEntity, "Cannot access beyond the first 1000 results")
		return
	}
	var hits []object
	for _, repo := range s.repos {
		for _, name := range slices.Sorted(maps.Keys(repo.Files)) {
			if n := len(repo.Files[name]); strings.EqualFold(path.Base(name), "AGENTS.md") && low <= n && n <= high {
				indexed := repo.Name
				if repo.Formerly != "" {
					indexed = repo.Formerly
				}
				hits = append(hits, object{"path": name, "repository": object{"full_name": indexed, "fork": repo.Fork, "private": repo.Private}})
			}
		}
	}
	items, incomplete := hits[min((page-1)*size, len(hits)):min(page*size, len(hits))], s.incomplete > 0
	if incomplete {
		items = items[:len(items)/2]
		s.incomplete--
	}
	reply(w, object{"total_count": len(hits), "incomplete_results": incomplete, "items": items})
}

func (s *Server) about(serve func(http.ResponseWriter, *http.Request, Repo)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		name := r.PathValue("owner") + "/" + r.PathValue("name")
		i := slices.IndexFunc(s.repos, func(repo Repo) bool { return strings.EqualFold(repo.Name, name) || repo.Formerly == name })
		switch {
		case i < 0 || s.repos[i].Status == http.StatusNotFound:
			Fail(w, http.StatusNotFound, "Not Found")
		case s.repos[i].Status != 0:
			Fail(w, s.repos[i].Status, "Repository access blocked")
		case s.repos[i].Formerly == name:
			http.Redirect(w, r, strings.Replace(r.URL.RequestURI(), name, s.repos[i].Name, 1), http.StatusMovedPermanently)
		default:
			serve(w, r, s.repos[i])
		}
	}
}

func sha(s string) string { return fmt.Sprintf("%.20x", sha256.Sum256([]byte(s))) }

// Commit returns the commit at the tip of the repository's default branch.
func (r Repo) Commit() string { return r.folderSHA(".") }

func (r Repo) folderSHA(dir string) string { return sha(r.Name + "/" + dir) }

func describe(w http.ResponseWriter, _ *http.Request, repo Repo) {
	reply(w, object{"full_name": repo.Name, "fork": repo.Fork, "private": repo.Private, "default_branch": "main"})
}

func head(w http.ResponseWriter, _ *http.Request, repo Repo) {
	if len(repo.Files) == 0 {
		Fail(w, http.StatusConflict, "Git Repository is empty.")
		return
	}
	reply(w, object{"ref": "refs/heads/main", "object": object{"type": "commit", "sha": repo.Commit()}})
}

func tree(w http.ResponseWriter, r *http.Request, repo Repo) {
	all := map[string]object{}
	for name, content := range repo.Files {
		all[name] = object{"type": "blob", "mode": "100644", "sha": sha(content), "size": len(content)}
		if strings.HasPrefix(content, "-> ") {
			all[name]["mode"] = "120000"
		}
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			all[dir] = object{"type": "tree", "mode": "040000", "sha": repo.folderSHA(dir)}
		}
	}
	recursive := r.FormValue("recursive") != ""
	var entries []object
	for _, name := range slices.Sorted(maps.Keys(all)) {
		switch asked := r.PathValue("sha"); {
		case recursive && asked == repo.Commit():
			all[name]["path"] = name
		case asked == repo.folderSHA(path.Dir(name)):
			all[name]["path"] = path.Base(name)
		default:
			continue
		}
		entries = append(entries, all[name])
	}
	if entries == nil {
		Fail(w, http.StatusNotFound, "Not Found")
		return
	}
	truncated := recursive && repo.Truncated
	if truncated {
		entries = entries[:1]
	}
	reply(w, object{"tree": entries, "truncated": truncated})
}

func blob(w http.ResponseWriter, r *http.Request, repo Repo) {
	for _, content := range repo.Files {
		if sha(content) == r.PathValue("sha") {
			reply(w, object{"encoding": "base64", "content": base64.StdEncoding.EncodeToString([]byte(strings.TrimPrefix(content, "-> "))) + "\n"})
			return
		}
	}
	Fail(w, http.StatusNotFound, "Not Found")
}
