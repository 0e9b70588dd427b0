package pattern

import (
	"errors"
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
)

// ErrTimeout means that an expression was given up on, so that whether it
// matches is unknown.
var ErrTimeout = errors.New("it takes too long to match; simplify its nested repeats, or drop its look-arounds and back-references")

const (
	// maxLinearSteps bounds program size times text length for Go's engine,
	// which is linear but can't be stopped.
	maxLinearSteps = 1 << 29
	maxStackSlots  = 4 << 20
)

// timeLimit bounds one search by the backtracking engine.
var timeLimit = time.Second

// A program is a tree compiled for one of the two engines.
type program struct {
	once         sync.Once
	linear       *regexp.Regexp
	backtracking *regexp2.Regexp
	err          error
}

// programs holds one for each dialect that has been needed.
type programs struct {
	byDialect sync.Map
}

// suitedTo returns the cheapest program that gives Python's answer on a text.
func (ps *programs) suitedTo(t *tree, text string, place placement) (*program, error) {
	d := dialect{asciiText: isASCII(text), place: place}
	d.backtracking = t.backtracks ||
		t.innerDollar && strings.HasSuffix(text, "\n") ||
		t.boundaries && !d.asciiText && strings.ContainsFunc(text, isForeignWord) ||
		len(text) > maxLinearSteps/t.size
	known, ok := ps.byDialect.Load(d)
	if !ok {
		known, _ = ps.byDialect.LoadOrStore(d, new(program))
	}
	p := known.(*program)
	p.once.Do(func() { p.compile(t, d) })
	return p, p.err
}

func (p *program) compile(t *tree, d dialect) {
	if !d.backtracking {
		p.linear, p.err = regexp.Compile(translate(t, d))
		return
	}
	if p.backtracking, p.err = regexp2.Compile(translate(t, d), regexp2.OptionMaxBacktrackingStackSize(maxStackSlots)); p.err == nil {
		p.backtracking.MatchTimeout = timeLimit
	}
}

func (p *program) test(text string, b *budget) (found bool, err error) {
	if p.linear != nil {
		return p.linear.MatchString(text), nil
	}
	err = b.spend(len(text), func() (err error) {
		found, err = p.backtracking.MatchString(text)
		return err
	})
	return found, err
}

func (p *program) find(text string, from int, b *budget) (span Span, found bool, err error) {
	if p.linear != nil {
		span, found = p.findLinear(text, from)
		return span, found, nil
	}
	err = b.spend(len(text), func() error {
		m, err := p.backtracking.FindStringMatchStartingAt(text, from)
		if m != nil {
			start, length := m.ByteRange()
			span, found = Span{start, start + length}, true
		}
		return err
	})
	return span, found, err
}

func (p *program) findLinear(text string, from int) (Span, bool) {
	_, context := utf8.DecodeLastRuneInString(text[:from])
	base := from - context
	at := p.linear.FindStringSubmatchIndex(text[base:])
	if at == nil {
		return Span{}, false
	}
	span := Span{base + at[0], base + at[1]}
	if context > 0 {
		_, size := utf8.DecodeRuneInString(text[span.Start:])
		span.Start += size
	}
	for i := 2; i < len(at); i += 2 {
		if at[i] >= 0 { // a final newline that $ took
			span.End = base + at[i]
		}
	}
	return span, true
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] > unicode.MaxASCII {
			return false
		}
	}
	return true
}

func isForeignWord(c rune) bool { return c > unicode.MaxASCII && isWord(c) }

const (
	maxTimeouts = 3
	// A search may take this long, far above a sound expression's need even on
	// a busy machine, before it runs up debt.
	allowancePerSearch = 100 * time.Microsecond
	allowancePerByte   = 5 * time.Microsecond
	maxDebtInLimits    = 10
)

// A budget retires an expression from the backtracking engine once it has timed
// out a few times, or has stayed just under the limit for long. One odd text
// doesn't cost the others their answers, and a million can't cost a million limits.
type budget struct {
	mu       sync.Mutex
	timeouts int
	debt     time.Duration
	retired  bool
}

func (b *budget) spend(textBytes int, search func() error) error {
	b.mu.Lock()
	retired := b.retired
	b.mu.Unlock()
	if retired {
		return ErrTimeout
	}
	start := time.Now()
	err := search()
	excess := min(time.Since(start), timeLimit) - allowancePerSearch - time.Duration(textBytes)*allowancePerByte

	b.mu.Lock()
	defer b.mu.Unlock()
	if err != nil { // out of time or of stack
		b.timeouts++
		err = ErrTimeout
	}
	b.debt = max(0, b.debt+excess)
	b.retired = b.retired || b.timeouts >= maxTimeouts || b.debt > maxDebtInLimits*timeLimit
	return err
}
