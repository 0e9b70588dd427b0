package importer

import (
	"math"
	"strconv"
	"strings"

	"github.com/heed/heed/data"
)

// largest bounds every number, so that sums over millions of rows can't overflow.
const largest = 1e12

// units are what may stand before or after a column's numbers, longest first.
var units = map[string][]string{
	"cost_usd":   {"US$", "USD", "$"},
	"duration_s": {"seconds", "sec", "s"},
}

// decimalMarks records which decimal marks a file's numbers are seen to use.
type decimalMarks struct {
	known, point, comma bool
}

// number declares that c holds numbers, which makes it evidence of the decimal mark.
func (r *reader) number(c column) column {
	if c.present() {
		r.numeric = append(r.numeric, c)
	}
	return c
}

// count returns a whole number that is not negative.
func (r *reader) count(c column) data.Optional[int] { return r.countOf(c.name, r.field(c)) }

func (r *reader) countOf(name, field string) data.Optional[int] {
	if isDigits(field) {
		if n, err := strconv.Atoi(field); err == nil && n <= largest {
			return data.Some(n)
		}
	}
	v := r.value(name, field, true)
	if v.Value != math.Trunc(v.Value) {
		r.reject("%s %s is not a whole number", name, quote(field))
		return data.Optional[int]{}
	}
	return data.Optional[int]{Value: int(v.Value), Known: v.Known}
}

func (r *reader) requiredCount(c column) int {
	if isBlank(r.field(c)) {
		r.rejectBlank(c)
	}
	return r.count(c).Value
}

// amount returns a number that is not negative.
func (r *reader) amount(c column) data.Optional[float64] { return r.value(c.name, r.field(c), false) }

func (r *reader) value(name, field string, whole bool) (v data.Optional[float64]) {
	if isBlank(field) {
		return v
	}
	s := field
	if !isPlain(s) {
		s = bare(name, s)
		mark, sure := markOf(s)
		if !sure {
			if mark = r.settle(s, whole); mark == 0 {
				r.reject("%s %s is ambiguous: %q may mark decimals or thousands; write it without separators for thousands, or with a fourth decimal",
					name, quote(field), s[len(s)-4])
				return v
			}
		}
		s = ungroup(s, mark)
	}
	f, err := strconv.ParseFloat(s, 64)
	switch {
	case err != nil && !math.IsInf(f, 0):
		r.reject("%s %s is not a number; leave it empty if it is unknown", name, quote(field))
	case f < 0:
		r.reject("%s %s is negative; leave it empty if it is unknown", name, quote(field))
	case f > largest:
		r.reject("%s %s is larger than the limit of %g", name, quote(field), largest)
	default:
		if len(s) > 15 {
			// A spreadsheet keeps 15 digits, and pandas disturbs those beyond.
			f, _ = strconv.ParseFloat(strconv.FormatFloat(f, 'e', 14, 64), 64)
		}
		return data.Some(math.Abs(f))
	}
	return v
}

func isDigits(s string) bool {
	for i := range len(s) {
		if s[i] < '0' || s[i] > '9' {
			return false
		}
	}
	return s != ""
}

// isPlain reports whether s is digits with at most a point that can only be decimal.
func isPlain(s string) bool {
	integer, fraction, found := strings.Cut(s, ".")
	return isDigits(integer) && (!found || isDigits(fraction) && !isAmbiguous(s))
}

// isAmbiguous reports whether s is like 1,234 or 1.234.
func isAmbiguous(s string) bool {
	i := len(s) - 4
	return 1 <= i && i <= 3 && (s[i] == '.' || s[i] == ',') && s[0] != '0' && isDigits(s[:i]) && isDigits(s[i+1:])
}

// bare returns a number without its unit or plus sign.
func bare(column, s string) string {
	for _, unit := range units[column] {
		s = trim(strings.TrimSuffix(strings.TrimPrefix(s, unit), unit))
	}
	return strings.TrimPrefix(s, "+")
}

// markOf returns the decimal mark that s implies, or 0 if it implies none.
// sure is false if s can be read with either.
func markOf(s string) (mark byte, sure bool) {
	last := strings.LastIndexAny(s, ".,")
	switch {
	case last < 0:
		return 0, true
	case isAmbiguous(s):
		return 0, false
	case strings.IndexByte(s, s[last]) < last:
		return otherMark(s[last]), true
	}
	return s[last], true
}

func otherMark(mark byte) byte {
	if mark == '.' {
		return ','
	}
	return '.'
}

// settle returns the decimal mark for an ambiguous number: the one that the
// file's other numbers use, or else the only reasonable one, or else 0.
func (r *reader) settle(s string, whole bool) byte {
	separator, european := s[len(s)-4], r.sheet.delimiter == ';'
	if separator == '.' && r.sheet.delimiter == 0 {
		return '.'
	}
	switch seen := r.marks(); {
	case seen.point && seen.comma:
		return 0
	case seen.point:
		return '.'
	case seen.comma:
		return ','
	case !european && (separator == '.' || whole):
		return '.'
	case whole && !strings.HasSuffix(s, "000"):
		return otherMark(separator)
	}
	return 0
}

// marks reads the whole file the first time it is called.
func (r *reader) marks() decimalMarks {
	if !r.decimal.known {
		r.decimal.known = true
		for _, fields := range r.sheet.rows(new(problems)) {
			for _, c := range r.numeric {
				if s := fields[c.at]; !isDigits(s) {
					mark, _ := markOf(bare(c.name, s))
					r.decimal.point = r.decimal.point || mark == '.'
					r.decimal.comma = r.decimal.comma || mark == ','
				}
			}
		}
	}
	return r.decimal
}

var (
	// grouped matches digits in groups of three, or of two and three as in India.
	grouped = lazy(`^-?[1-9]\d{0,2}(?:(?:[.,'’\p{Zs}]\d{3})*|(?:,\d\d)+,\d{3})$`)
	// notation is what may remain: strconv would also take hexadecimal and NaN.
	notation = lazy(`^-?[\d.]+(?:[eE][-+]?\d+)?$`)
)

// ungroup rewrites s with a decimal point and no separators of thousands. It
// returns "" if s is not a decimal number.
func ungroup(s string, mark byte) string {
	if mark == 0 {
		mark = '.'
	}
	integer, fraction, found := strings.Cut(strings.Replace(s, "−", "-", 1), string(mark))
	if grouped().MatchString(integer) {
		integer = strings.Map(func(r rune) rune {
			if r == '-' || '0' <= r && r <= '9' {
				return r
			}
			return -1
		}, integer)
	}
	if found {
		integer += "." + fraction
	}
	if !notation().MatchString(integer) {
		return ""
	}
	return integer
}
