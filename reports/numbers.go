package reports

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/heed/heed/data"
)

const (
	minus   = "−"
	unknown = "–"
	// noise is what floating-point error can leave of a fraction that is 0.
	noise = 1e-12
)

func count(n int) string { return thousands(strconv.Itoa(n)) }

func thousands(number string) string {
	end := len(number)
	if i := strings.IndexByte(number, '.'); i >= 0 {
		end = i
	}
	for i := end - 3; i > 0 && number[i-1] != '-'; i -= 3 {
		number = number[:i] + "," + number[i:]
	}
	return number
}

func fixed(v float64, decimals int) string {
	return strings.Replace(thousands(strconv.FormatFloat(v, 'f', decimals, 64)), "-", minus, 1)
}

// points gives a fraction in hundredths, to one decimal, or as many more as it
// takes to keep it from reading as 0 or 100.
func points(v float64) string {
	size := math.Abs(v)
	if size < noise {
		return "0"
	}
	if math.Abs(1-size) < noise {
		return fixed(100*v, 0)
	}
	decimals := 1
	for margin := 100 * min(size, math.Abs(1-size)); margin < 0.0501; margin *= 10 {
		decimals++
	}
	return fixed(100*v, decimals)
}

func percent(v float64) string { return points(v) + "%" }

func signed(v float64) string { return when(v >= noise, "+") + points(v) }

func effects(low, high float64) string { return signed(low) + " to " + signed(high) }

// usable is [effects] for a table that has no key to an interval that collapsed.
func usable(low, high float64) string {
	if sign(high-low) == 0 {
		return "collapsed"
	}
	return effects(low, high)
}

// sign is -1, 0 or 1, as [points] would show it.
func sign(v float64) int {
	if math.Abs(v) < noise {
		return 0
	}
	return int(math.Copysign(1, v))
}

// setting gives a number from the plan as it was written.
func setting(v float64) string { return strconv.FormatFloat(v, 'g', 10, 64) }

func share(part, whole int) string {
	if whole == 0 {
		return unknown
	}
	return percent(float64(part) / float64(whole))
}

func fraction(o data.Outcomes) string { return count(o.Obeyed) + "/" + count(o.Exercised()) }

func compliance(o data.Outcomes) string { return share(o.Obeyed, o.Exercised()) }

func wilson(r data.Rate) string {
	if !r.Low.Known || !r.High.Known {
		return unknown
	}
	return points(r.Low.Value) + " to " + points(r.High.Value)
}

// pValue gives two significant digits, or as many more as it takes to keep p
// from reading as 1 or as lying on another side of alpha.
func pValue(p, alpha float64) string {
	if p > 1-noise {
		return "1"
	}
	for digits := 2; ; digits++ {
		s := strconv.FormatFloat(p, 'g', digits, 64)
		shown, _ := strconv.ParseFloat(s, 64)
		if shown < 1 && (shown < alpha) == (p < alpha) && (shown > alpha) == (p > alpha) {
			return strings.Replace(s, "e-0", "e-", 1)
		}
	}
}

// exactP reads tiny values from their logarithm, which doesn't underflow.
func exactP(e data.Estimate, alpha float64) string {
	if log := e.PExactLog10; log.Known && log.Value < -300 {
		return powerOfTen(log.Value)
	}
	if !e.PExact.Known {
		return unknown
	}
	return pValue(e.PExact.Value, alpha)
}

func powerOfTen(log float64) string {
	exponent := math.Floor(log)
	mantissa := math.Round(10*math.Pow(10, log-exponent)) / 10
	if mantissa == 10 {
		mantissa, exponent = 1, exponent+1
	}
	return fmt.Sprintf("%ge%.0f", mantissa, exponent)
}

// plannedP is the p-value by the plan's method.
func plannedP(e data.Estimate, alpha float64) string {
	if e.Method == data.Exact && e.PExact.Known {
		return exactP(e, alpha)
	}
	return pValue(e.P, alpha)
}

func adjustedP(e data.Estimate, alpha float64) string {
	if e.PAdjusted == e.P {
		return plannedP(e, alpha)
	}
	return flooredP(e.PAdjusted, alpha)
}

// flooredP is for a p-value that may be a multiple of one that was floored.
func flooredP(p, alpha float64) string {
	if p < 1e-300 {
		return "< 1e-300"
	}
	return pValue(p, alpha)
}

// monteCarloError gives a standard error to one significant digit.
func monteCarloError(se float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(se, 'g', 1, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// dollars gives cents, or two significant digits of less than ten cents.
func dollars(v float64) string {
	decimals := 2
	if v > 0 && v < 0.1 {
		decimals = 1 - int(math.Floor(math.Log10(v)))
	}
	return "$" + fixed(v, decimals)
}

func duration(seconds float64) string {
	switch {
	case seconds < 120:
		return fixed(seconds, 1) + " s"
	case seconds < 3600:
		return fixed(seconds/60, 1) + " min"
	}
	return fixed(seconds/3600, 1) + " h"
}
