package lint

import (
	"fmt"
	"slices"

	"github.com/heed/heed/internal/agents"
)

// notLoaded gives one finding for all the files that an agent misses for the
// same reason. A rule that reaches it through another file is not missed.
func notLoaded(s *subject) []Finding {
	var found []Finding
	for _, reader := range s.readers {
		reaches := map[string]bool{}
		for _, r := range s.rules {
			reaches[r.key] = reaches[r.key] || reader.loads[r.file].Bytes > 0
		}
		var loads []agents.Load
		missed := map[agents.Load][]*rule{}
		for _, r := range s.rules {
			if load := reader.loads[r.file]; !reaches[r.key] {
				if missed[load] == nil {
					loads = append(loads, load)
				}
				missed[load] = append(missed[load], r)
			}
		}
		for _, load := range loads {
			f := missedRules(reader, load, missed[load])
			// Another agent's file is a fault only to someone who asked about this one.
			if load.When == agents.Never && len(s.Agents) == 0 {
				f.Severity = Note
			}
			found = append(found, f)
		}
	}
	return found
}

func missedRules(reader *reader, load agents.Load, rules []*rule) Finding {
	f := Finding{Place: rules[0].Place, Fix: load.Fix}
	for _, r := range slices.CompactFunc(slices.Clone(rules), func(a, b *rule) bool { return a.file == b.file })[1:] {
		f.Related = append(f.Related, r.Place)
	}
	where := "this file"
	if len(f.Related) > 0 {
		where += " and " + count(len(f.Related), "other")
	}
	f.Message = fmt.Sprintf("%s never loads %s of %s, such as %s: %s", reader.Name, count(len(rules), "rule"), where, quote(rules[0].text), load.Why)
	return f
}
