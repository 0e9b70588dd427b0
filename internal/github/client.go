// Package github reads what a survey needs from GitHub's REST API. It keeps to
// the documented rate limits, and retries what is worth retrying.
package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	api "github.com/google/go-github/v93/github"
)

// DefaultURL is the API of github.com.
const DefaultURL = "https://api.github.com"

const (
	requestTimeout = time.Minute
	attempts       = 6 // of a request that fails, and apart from those, of one that is limited
	// longestWait is a little over the longest window of a rate limit.
	longestWait = 65 * time.Minute
)

// A Clock tells the time and waits.
type Clock interface {
	Now() time.Time
	Sleep(context.Context, time.Duration) error
}

type systemClock struct{}

func (systemClock) Now() time.Time { return time.Now() }

func (systemClock) Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

// A Client makes one request at a time, as GitHub asks. It is not safe for concurrent use.
type Client struct {
	api     *api.Client
	token   string
	clock   Clock
	waiting func(string)
	// The earliest times for the next request against each of the two allowances.
	nextSearch, nextCore time.Time
}

// New returns a client of the API at baseURL. The token may be empty, and a nil
// clock is the system's. Unless it is nil, waiting is told why the client waits.
func New(baseURL, token string, clock Clock, waiting func(string)) (*Client, error) {
	u, err := url.Parse(baseURL)
	if err != nil || u.Host == "" || u.User != nil || u.Scheme != "https" && u.Scheme != "http" {
		return nil, errors.New("the API's address must be a URL without credentials, such as " + DefaultURL + " or https://HOST/api/v3")
	}
	// The library's own check of limits reads the system's clock, and fails where this client waits.
	options := []api.ClientOptionsFunc{
		api.WithURLs(&baseURL, &baseURL), api.WithUserAgent("heed"), api.WithTimeout(requestTimeout), api.WithDisableRateLimitCheck(),
	}
	if token = strings.TrimSpace(token); token != "" {
		options = append(options, api.WithAuthToken(token))
	}
	if waiting == nil {
		waiting = func(string) {}
	}
	c := &Client{token: token, clock: cmp.Or[Clock](clock, systemClock{}), waiting: waiting}
	c.nextSearch = c.clock.Now().Add(searchGap) // a crawl that was just stopped may have made one
	c.api, err = api.NewClient(options...)
	return c, err
}

// A failure is a request that the client has given up on. It never holds the token.
type failure struct {
	status  int    // 0 without an answer
	message string // GitHub's own, if the answer was GitHub's
	text    string
}

func (f *failure) Error() string { return f.text }

// transient reports whether the same request may well succeed later. An error
// with a good status is an answer that was cut short.
func (f *failure) transient() bool {
	return f.status < http.StatusMultipleChoices || f.status == http.StatusRequestTimeout || f.status >= http.StatusInternalServerError
}

// call makes a request, no sooner than *next, until it succeeds or is hopeless.
// It leaves at least gap before the next one.
func call[T any](ctx context.Context, c *Client, next *time.Time, gap time.Duration, request func() (T, *api.Response, error)) (T, error) {
	var none T
	for failed, limited := 0, 0; ; {
		if wait := next.Sub(c.clock.Now()); wait > 0 {
			if err := c.clock.Sleep(ctx, wait); err != nil {
				return none, err
			}
		}
		result, response, err := request()
		if err != nil && ctx.Err() != nil {
			return none, ctx.Err()
		}
		wait, why := c.toldToWait(response), "GitHub's rate limit is reached"
		var f *failure
		if err != nil {
			switch f = c.describe(response, err); {
			case f.rateLimit(wait):
				wait = cmp.Or(wait, time.Minute<<limited)
				limited++
			case f.transient():
				wait, why = max(wait, time.Second<<failed), f.text
				failed++
			default:
				*next = c.clock.Now().Add(max(gap, min(wait, longestWait)))
				return none, f
			}
			if max(failed, limited) == attempts || wait > longestWait {
				f.text += "; giving up for now, and the same command resumes from here"
				return none, f
			}
		}
		wait = min(wait, longestWait)
		*next = c.clock.Now().Add(max(gap, wait))
		if wait > gap {
			c.waiting(fmt.Sprintf("%s; the next request waits %s", why, wait.Round(time.Second)))
		}
		if err == nil {
			return result, nil
		}
	}
}

// rateLimit tells a limit from a refusal, which has the same status.
func (f *failure) rateLimit(told time.Duration) bool {
	return f.status == http.StatusTooManyRequests ||
		f.status == http.StatusForbidden && (f.mentions("rate limit", "abuse") || told > 0 && !f.blocked())
}

func (f *failure) mentions(phrases ...string) bool {
	for _, phrase := range phrases {
		if strings.Contains(strings.ToLower(f.message), phrase) {
			return true
		}
	}
	return false
}

// toldToWait returns the wait that a response's headers ask for, or 0.
func (c *Client) toldToWait(r *api.Response) (wait time.Duration) {
	if r == nil {
		return 0
	}
	// The server's own time makes the wait right even if this machine's is wrong.
	now, err := http.ParseTime(r.Header.Get("Date"))
	if err != nil {
		now = c.clock.Now()
	}
	after := r.Header.Get("Retry-After")
	if seconds, err := strconv.ParseInt(after, 10, 32); err == nil {
		wait = max(time.Duration(seconds), 1) * time.Second
	} else if when, err := http.ParseTime(after); err == nil {
		wait = max(when.Sub(now), time.Second)
	}
	if r.Header.Get(api.HeaderRateRemaining) == "0" && !r.Rate.Reset.IsZero() {
		wait = max(wait, max(r.Rate.Reset.Sub(now), 0)+time.Second)
	}
	return wait
}

func (c *Client) describe(r *api.Response, err error) *failure {
	f := &failure{text: err.Error()}
	if r != nil {
		f.status = r.StatusCode
	}
	if e, ok := errors.AsType[*api.ErrorResponse](err); ok {
		f.message = e.Message
	} else if e, ok := errors.AsType[*api.RateLimitError](err); ok {
		f.message = e.Message
	} else if e, ok := errors.AsType[*api.AbuseRateLimitError](err); ok {
		f.message = e.Message
	}
	switch {
	case f.status == http.StatusUnauthorized:
		f.text = "GitHub refused the token (401); put a valid one in GITHUB_TOKEN or GH_TOKEN"
	case f.message == "" && !f.transient():
		f.text += "; check that this is the address of GitHub's API"
	}
	if c.token != "" {
		f.text = strings.ReplaceAll(f.text, c.token, "[token]")
	}
	return f
}
