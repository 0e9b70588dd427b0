package audit

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"
)

const matchLimit = time.Second

// A pattern is a rule's regular expression. Once it has failed it is never
// tried again, so a slow one costs its time limit once and not once a run.
type pattern struct {
	re  *regexp2.Regexp
	err error
}

// pythonisms finds what regexp2 spells differently, and every other escape so
// as not to start in the middle of one.
var pythonisms = lazy(`\\U[0-9a-fA-F]{8}|\\.|\(\?P<|\(\?P=\w+\)|\{,\d+\}`)

func fromPython(token string) string {
	switch {
	case token == `\Z`:
		return `\z`
	case token == "(?P<":
		return "(?<"
	case strings.HasPrefix(token, "(?P="):
		return `\k<` + token[4:len(token)-1] + ">"
	case strings.HasPrefix(token, "{,"):
		return "{0" + token[1:]
	case strings.HasPrefix(token, `\U`):
		if code, err := strconv.ParseInt(token[2:], 16, 32); err == nil {
			return regexp.QuoteMeta(string(rune(code)))
		}
	}
	return token
}

// finds reports whether a Python regular expression matches anywhere in text.
func (h *hearing) finds(expr, text string) bool {
	p := h.patterns[expr]
	if p == nil {
		p = new(pattern)
		if p.re, p.err = regexp2.Compile(pythonisms().ReplaceAllStringFunc(expr, fromPython)); p.err == nil {
			p.re.MatchTimeout = matchLimit
		}
		if h.patterns == nil {
			h.patterns = map[string]*pattern{}
		}
		h.patterns[expr] = p
	}
	found := false
	if p.err == nil {
		found, p.err = p.re.MatchString(text)
	}
	if p.err != nil {
		h.trouble = "the rule's regular expression is unreadable or too slow"
	}
	return found
}

// opens reports whether a regular expression matches at the start of text.
func (h *hearing) opens(expr, text string) bool { return h.finds(`\A(?:`+expr+`)`, text) }

// under reports whether a path in the repository matches one of the globs.
func (h *hearing) under(globs []string, path string) bool {
	if path == "" || path == ".." || strings.HasPrefix(path, "/") || strings.HasPrefix(path, "../") {
		return false
	}
	return slices.ContainsFunc(globs, func(glob string) bool {
		re, ok := h.globs[glob]
		if !ok {
			re, _ = regexp.Compile(globRegexp(glob)) // nil is reported below
			if h.globs == nil {
				h.globs = map[string]*regexp.Regexp{}
			}
			h.globs[glob] = re
		}
		if re == nil || strings.HasPrefix(glob, "!") {
			h.trouble = fmt.Sprintf("the audit can't read the glob %q", glob)
			return false
		}
		return re.MatchString(path)
	})
}

func (h *hearing) inScope(path string) bool { return len(h.scope) == 0 || h.under(h.scope, path) }

// covers is [hearing.under] within the rule's scope.
func (h *hearing) covers(globs []string, path string) bool {
	return h.under(globs, path) && h.inScope(path)
}

var (
	globTokens = lazy(`\*\*/|/\*\*$|\*\*|\[[^\]]+\]|\{[^{}]*\}|\\?.`)
	wildcards  = map[string]string{"**/": `(.*/)?`, "/**": `(/.*)?`, "**": `.*`, "*": `[^/]*`, "?": `[^/]`}
)

func globRegexp(glob string) string {
	if !strings.Contains(strings.TrimSuffix(glob, "/"), "/") {
		glob = "**/" + glob
	}
	if strings.HasSuffix(glob, "/") {
		glob += "**"
	}
	return "^" + globBody(strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")) + "$"
}

func globBody(glob string) string {
	return globTokens().ReplaceAllStringFunc(glob, func(token string) string {
		switch {
		case wildcards[token] != "":
			return wildcards[token]
		case len(token) > 1 && token[0] == '[':
			return strings.Replace(token, "[!", "[^", 1)
		case len(token) > 1 && token[0] == '{':
			return "(" + strings.ReplaceAll(globBody(token[1:len(token)-1]), ",", "|") + ")"
		}
		return regexp.QuoteMeta(strings.TrimPrefix(token, `\`))
	})
}
