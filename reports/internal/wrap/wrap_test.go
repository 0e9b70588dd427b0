package wrap_test

import (
	"slices"
	"testing"

	"github.com/heed/heed/reports/internal/wrap"
)

func TestLines(t *testing.T) {
	for _, tt := range []struct {
		text  string
		limit int
		want  []string
	}{
		{"", 2, []string{""}},
		{"just\nright", 2, []string{"just right"}},
		{"just right again", 2, []string{"just right", "again"}},
		{"path_required_with", 3, []string{"path_", "required_", "with"}},
		{"abcdefghijkl", 2, []string{"abcdefghij", "kl"}},
		{"規則規則規則", 2, []string{"規則規則規", "則"}},
		{"a-very-long-name-17", 1, []string{"a-ve…me-17"}},
	} {
		if got := wrap.Ruler(wrap.Columns).Lines(tt.text, 10, tt.limit); !slices.Equal(got, tt.want) {
			t.Errorf("Lines(%q) = %q, want %q", tt.text, got, tt.want)
		}
	}
}
