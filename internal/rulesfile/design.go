package rulesfile

import (
	"maps"
	"slices"
	"strings"

	"github.com/heed/heed/data"
	"github.com/heed/heed/internal/yamlfile"
)

// A design is the plan of obey's study. Its checkers are given nothing but
// their own keys, so an unknown key anywhere else can't change a verdict.
type design struct {
	yamlfile.Ignored
	Repos map[string]struct {
		yamlfile.Ignored
		Slots map[string]slot `yaml:"slots"`
	} `yaml:"repos"`
}

type slot struct {
	yamlfile.Ignored
	Checker     *checker `yaml:"checker"`
	Imperative  string   `yaml:"imperative"`
	Prohibition string   `yaml:"prohibition"`
	Reason      string   `yaml:"reason"`
	Probe       string   `yaml:"probe"`
}

func readDesign(f *yamlfile.File) *data.Rules {
	var in design
	if yamlfile.Decode(f, &in); f.Err() != nil {
		return nil
	}
	if len(in.Repos) == 0 {
		f.Problem("repos", "missing; a design lists its repositories here, each with its slots")
	}
	out := &data.Rules{Version: Version}
	taken := map[string]bool{}
	for _, repo := range slices.Sorted(maps.Keys(in.Repos)) {
		path, slots := "repos."+repo+".slots", in.Repos[repo].Slots
		if len(slots) == 0 {
			f.Problem(path, "missing; list the repository's rules here")
		}
		for _, name := range slices.Sorted(maps.Keys(slots)) {
			r := slots[name].read(f, path+"."+name, repo, name)
			if taken[r.ID] {
				f.Problem(path+"."+name, "another slot also gives the id %q; rename one", r.ID)
			}
			taken[r.ID] = true
			out.Rules = append(out.Rules, r)
		}
	}
	return out
}

func (s slot) read(f *yamlfile.File, path, repo, name string) data.Rule {
	r := data.Rule{
		ID:       repo + "--" + name,
		Status:   data.Active,
		Cell:     data.ByName{"repo": repo, "slot": name},
		Wordings: data.ByName{},
	}
	for level, text := range map[string]string{"imperative": s.Imperative, "prohibition": s.Prohibition, "reason": s.Reason} {
		// The study showed each wording to the agent as one line.
		if text = strings.Join(strings.Fields(text), " "); text != "" {
			r.Wordings[level] = text
		}
	}
	r.Text = r.Wordings["imperative"]
	if s.Probe != "" {
		r.Probes = []data.Probe{{ID: r.ID, Instruction: s.Probe}}
	}
	if s.Checker == nil {
		f.Problem(path, "the slot has no checker; add one")
	} else {
		r.Checker = s.Checker.read(f, path+".checker", r.Status)
	}
	return r
}
