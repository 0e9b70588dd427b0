package stages

import (
	"bytes"
	"errors"
	"io"
	"path/filepath"
	"slices"

	"github.com/heed/heed/data"
	"github.com/heed/heed/internal/atomicfile"
	"github.com/heed/heed/internal/rulesfile"
	"github.com/heed/heed/internal/textfile"
	"github.com/heed/heed/internal/yamlfile"
)

// A rulesImport is a file of rules on its way into the study.
type rulesImport struct {
	rules  *data.Rules
	result *Imported
}

func readRuleFiles(results []*Imported) ([]rulesImport, error) {
	var imports []rulesImport
	for _, result := range results {
		content, err := textfile.ReadBytes(result.File, yamlfile.MaxBytes)
		if err != nil {
			return nil, err
		}
		rules, err := rulesfile.Parse(result.File, content)
		if err != nil {
			return nil, err
		}
		imports = append(imports, rulesImport{rules, result})
	}
	return imports, nil
}

var errSameRules = errors.New("the rules are as they were")

// importRules merges rules into the study's rules file, which it rewrites only
// if they change. The caller must not hold the study: the write locks its folder.
func (s *Study) importRules(imports []rulesImport) error {
	if len(imports) == 0 {
		return nil
	}
	err := atomicfile.Write(filepath.Join(s.dir, rulesFile), func(w io.Writer) error {
		// Read again under the lock, since another import may have come between.
		s.rules = &data.Rules{Version: 1}
		if err := parse(s, rulesFile, rulesfile.Parse, &s.rules); err != nil {
			return err
		}
		before := rulesfile.Marshal(s.rules)
		for _, in := range imports {
			in.mergeInto(s.rules)
		}
		after := rulesfile.Marshal(s.rules)
		if bytes.Equal(before, after) {
			return errSameRules
		}
		// A file that heed couldn't read back would stop every command.
		if _, err := rulesfile.Parse(s.path(rulesFile), after); err != nil {
			return err
		}
		_, err := w.Write(after)
		return err
	})
	if errors.Is(err, errSameRules) {
		return nil
	}
	return err
}

func (in rulesImport) mergeInto(ours *data.Rules) {
	places := make(map[string]int, len(ours.Rules))
	for i, rule := range ours.Rules {
		places[rule.ID] = i
	}
	for _, rule := range in.rules.Rules {
		switch i, known := places[rule.ID]; {
		case !known:
			ours.Rules = append(ours.Rules, rule)
			in.result.NewRules = append(in.result.NewRules, rule.ID)
		case !sameRule(ours.Rules[i], rule):
			ours.Rules[i] = rule
			in.result.ChangedRules = append(in.result.ChangedRules, rule.ID)
		}
	}
	if in.result.Changed = len(in.result.NewRules)+len(in.result.ChangedRules) > 0; !in.result.Changed {
		return
	}
	for _, source := range in.rules.Sources {
		ours.Sources = slices.DeleteFunc(ours.Sources, func(old data.RuleSource) bool { return old.File == source.File })
		ours.Sources = append(ours.Sources, source)
	}
}

func sameRule(a, b data.Rule) bool {
	text := func(r data.Rule) []byte { return rulesfile.Marshal(&data.Rules{Version: 1, Rules: []data.Rule{r}}) }
	return bytes.Equal(text(a), text(b))
}
