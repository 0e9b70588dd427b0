package importer

import (
	"regexp"
	"sync"
)

// lazy compiles an expression on first use, so that other commands start no slower.
func lazy(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
