package shell

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// parse returns the statements before the first syntax error.
func parse(src string) (stmts []*syntax.Stmt, failure error) {
	p := parsers.Get().(*syntax.Parser)
	defer parsers.Put(p)
	for s, err := range p.StmtsSeq(strings.NewReader(src)) {
		if failure == nil && err == nil {
			stmts = append(stmts, s)
		} else if failure == nil {
			failure = err
		}
	}
	return stmts, failure
}

const whySyntax = "it is not valid bash: "

// wholeLines splits off the line that holds a syntax error, since bash parses a line before it runs any of it.
func wholeLines(stmts []*syntax.Stmt, src string) (run []*syntax.Stmt, rest string) {
	for i, s := range slices.Backward(stmts) {
		rest = strings.TrimLeft(src[min(int(s.End().Offset()), len(src)):], " \t\r")
		if strings.HasPrefix(rest, "\n") || strings.HasPrefix(rest, "#") {
			return stmts[:i+1], strings.TrimSpace(rest)
		}
	}
	return nil, src
}

// withoutBadBackquotes puts holes in place of the backquotes that don't parse, if that mends the
// source. Bash reads what is in them only as it runs, so the command around them runs regardless.
func (a *analyser) withoutBadBackquotes(src string, failure error) (mended string, ok bool) {
	var bad []string
	for len(bad) < maxDepth && a.spend(len(src)) {
		var at syntax.ParseError
		if !errors.As(failure, &at) {
			break
		}
		start, end, ok := backquotesAround(src, int(at.Pos.Offset()))
		if !ok {
			break
		}
		bad = append(bad, src[start:end])
		src = src[:start] + a.hole(src[start:end]) + src[end:]
		if _, failure = parse(src); failure == nil {
			for _, text := range bad {
				a.doubt(text, "what is in the backquotes is not valid bash")
			}
			return src, true
		}
	}
	return "", false
}

func backquotesAround(src string, offset int) (start, end int, ok bool) {
	start = -1
	for i := 0; i < len(src); i++ {
		switch {
		case src[i] == '\\':
			i++
		case src[i] != '`':
		case start < 0:
			start = i
		case i >= offset:
			return start, i + 1, start <= offset
		default:
			start = -1
		}
	}
	return 0, 0, false
}
