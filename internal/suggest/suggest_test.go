package suggest

import "testing"

func TestClosest(t *testing.T) {
	options := []string{"ok", "main", "trial", "trials", "not_exercised"}
	for word, want := range map[string]string{
		"OK":             "ok",
		"no":             "",
		"mian":           "main",
		"mai":            "main",
		"moon":           "",
		"Trials":         "trials",
		"trail":          "trial",
		"Not Exercised":  "not_exercised",
		"not-excersised": "not_exercised",
		"exercised":      "",
		"":               "",
	} {
		if got, ok := Closest(word, options); got != want || ok != (want != "") {
			t.Errorf("Closest(%q) = %q, %v; want %q", word, got, ok, want)
		}
	}
}

func TestHint(t *testing.T) {
	options := []string{"pilot", "main"}
	for word, want := range map[string]string{
		"pilto": `did you mean "pilot"?`,
		"other": "expected one of pilot, main",
	} {
		if got := Hint(word, options); got != want {
			t.Errorf("Hint(%q) = %s; want %s", word, got, want)
		}
	}
}
