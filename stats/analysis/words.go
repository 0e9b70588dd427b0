package analysis

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// number writes a count with its thousands marked.
func number(n int) string {
	s := strconv.Itoa(n)
	for i := len(s) - 3; i > 0; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// agree picks the form of a word that goes with n.
func agree(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// counted writes a number with a noun whose plural is regular.
func counted(n int, noun string) string { return number(n) + " " + agree(n, noun, noun+"s") }

// hundredths writes a fraction out of 100 with one decimal, or with more where
// one would pass it off as exactly none or all.
func hundredths(x float64) string {
	x = math.Abs(x) * 100
	for decimals := 1; x != 0 && x != 100; decimals++ {
		s := strconv.FormatFloat(x, 'f', decimals, 64)
		if shown, _ := strconv.ParseFloat(s, 64); shown != 0 && shown != 100 {
			return s
		}
	}
	return strconv.FormatFloat(x, 'f', 0, 64)
}

func percent(x float64) string { return hundredths(x) + "%" }

// nominal writes a level that the plan chose, such as 95%, without padding.
func nominal(level float64) string { return strconv.FormatFloat(level*100, 'g', 10, 64) + "%" }

// points writes an effect in percentage points, with its sign and without the unit.
func points(effect float64) string {
	switch {
	case effect > 0:
		return "+" + hundredths(effect)
	case effect < 0:
		return "−" + hundredths(effect)
	}
	return "0"
}

func pointRange(low, high float64) string { return points(low) + " to " + points(high) + " points" }

func probability(p float64) string { return strconv.FormatFloat(p, 'g', 3, 64) }

func dollars(x float64) string {
	cents := int(math.Round(math.Abs(x) * 100))
	switch {
	case x < 0:
		return "−" + dollars(-x)
	case x > 0 && cents == 0:
		return "under $0.01"
	}
	return fmt.Sprintf("$%s.%02d", number(cents/100), cents%100)
}

// list joins names as a sentence does, and counts those past the first few.
func list(names []string) string {
	const most = 6
	if len(names) > most {
		return strings.Join(names[:most-1], ", ") + " and " + counted(len(names)-most+1, "other")
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}
