package lint

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/heed/heed/internal/instructions"
)

func truncated(s *subject) []Finding {
	var found []Finding
	for _, reader := range s.readers {
		for _, f := range s.files {
			load := reader.loads[f]
			if load.Bytes == 0 || load.Bytes >= f.Bytes {
				continue
			}
			line, ok := s.firstCutLine(f, load.Bytes)
			if !ok {
				continue
			}
			finding := Finding{Place: Place{f.Path, line, line}, Fix: load.Fix}
			lost := fmt.Sprintf("the text from line %d on", line)
			if i := slices.IndexFunc(f.rules, func(r *rule) bool { return r.EndLine >= line }); i >= 0 {
				finding.Place = f.rules[i].Place
				if lost = quote(f.rules[i].text); i < len(f.rules)-1 {
					lost = fmt.Sprintf("%d rules from %s on", len(f.rules)-i, lost)
				}
			}
			finding.Message = fmt.Sprintf("%s never loads %s: %s", reader.Name, lost, load.Why)
			found = append(found, finding)
		}
	}
	return found
}

// firstCutLine returns the first line that loses text when a file is cut after
// n bytes. It counts them as stored, where a line may end in two.
func (s *subject) firstCutLine(f *file, n int) (int, bool) {
	stored, err := instructions.ReadFile(s.fsys, f.Path)
	if err != nil {
		stored = []byte(f.Text)
	}
	lost := bytes.TrimLeft(stored[min(n, len(stored)):], " \t\r\n")
	return 1 + bytes.Count(stored[:len(stored)-len(lost)], []byte("\n")), len(lost) > 0
}
