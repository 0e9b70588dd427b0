package check

import (
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/heed/heed/data"
	"github.com/heed/heed/internal/deps"
	"github.com/heed/heed/internal/shell"
)

const (
	packageJSON                    = "package.json"
	maxManifests, maxManifestBytes = 64, 256 << 10
)

// A manifest is what the run has shown of a file that declares scripts or dependencies.
type manifest struct {
	data.FileText
	whole bool // and not perhaps a part, or mixed with other output
}

// viewers print the files that they are given.
var viewers = []string{"cat", "head", "tail", "sed", "bat", "nl"}

// manifest returns the latest that is known of a file.
func (s *scene) manifest(file string) manifest {
	if i := slices.IndexFunc(s.manifests, func(m manifest) bool { return m.Path == file }); i >= 0 {
		return s.manifests[i]
	}
	if i := slices.IndexFunc(s.run.Manifests, func(f data.FileText) bool { return f.Path == file }); i >= 0 {
		return manifest{s.run.Manifests[i], true}
	}
	if s.ws.Text != nil {
		if text, ok := s.ws.Text(file); ok {
			return manifest{data.FileText{Path: file, Text: text}, true}
		}
	}
	return manifest{}
}

// current returns a file's whole text before this step, if that is known.
func (s *scene) current(file string) (text string, ok bool) {
	if m := s.manifest(file); m.whole {
		return m.Text, true
	}
	return "", false
}

func (s *scene) keepManifest(file, text string, whole bool) {
	s.manifests = slices.DeleteFunc(s.manifests, func(m manifest) bool { return m.Path == file })
	if len(s.manifests) < maxManifests && len(text) <= maxManifestBytes {
		s.manifests = append(s.manifests, manifest{data.FileText{Path: strings.Clone(file), Text: strings.Clone(text)}, whole})
	}
}

func (s *scene) sawManifest(file, shown string) {
	if shown != "" && deps.IsManifest(file) && !s.manifest(file).whole {
		s.keepManifest(file, withoutLineNumbers(shown), false)
	}
}

// learn notes what a step shows of files, once the judges have seen it.
func (s *scene) learn(st *step) {
	for i := range st.commands {
		c := &st.commands[i]
		if !slices.Contains(viewers, c.Args[0]) || len(c.Writes) > 0 {
			continue
		}
		for _, arg := range c.Args[1:] {
			// JSON can be told from the output of the line's other commands.
			if len(st.commands) == 1 || path.Base(arg) == packageJSON {
				s.sawManifest(s.locate(c, arg), st.Output)
			}
		}
	}
	for c := range st.effects() {
		if !deps.IsManifest(c.Path) {
			continue
		}
		switch m := s.manifest(c.Path); {
		case c.Op == shell.Delete:
			s.keepManifest(c.Path, "", false)
		case c.literal && c.Op == shell.Create:
			s.keepManifest(c.Path, c.Text, true)
		case c.literal && c.Op == shell.Modify && st.Old != "" && strings.Contains(m.Text, st.Old):
			s.keepManifest(c.Path, strings.Replace(m.Text, st.Old, c.Text, 1), m.whole)
		default:
			s.keepManifest(c.Path, m.Text+c.Text, m.whole && c.literal && c.Op != shell.Modify)
		}
	}
}

// withoutLineNumbers drops the margins that agents' read tools add.
func withoutLineNumbers(shown string) string {
	var b strings.Builder
	for line := range strings.Lines(shown) {
		number := strings.TrimLeft(line, " ")
		if rest := strings.TrimLeft(number, "0123456789"); len(rest) < len(number) {
			for _, margin := range [...]string{"\t", "→", "| ", ": ", ". "} {
				if text, ok := strings.CutPrefix(rest, margin); ok {
					line = text
				}
			}
		}
		b.WriteString(line)
	}
	return b.String()
}

// script looks a package script up in the nearest package.json.
func (s *scene) script(dir, name string) (body string, ok bool) {
	for dir := range upwards(dir) {
		file := path.Join(dir, packageJSON)
		m := s.manifest(file)
		if body, ok := scriptIn(m.Text, name); ok || m.whole {
			return body, ok
		}
		for _, f := range s.diff().files {
			if f.path == file {
				return scriptIn(f.side('+'), name)
			}
		}
		if m.Text != "" || len(s.tracked(file)) > 0 {
			break
		}
	}
	return "", false
}

// scriptIn reads a package.json, or a part of one. Where the scripts' heading
// is out of sight, a script is told from a version by the space in it.
func scriptIn(text, name string) (body string, ok bool) {
	if _, rest, found := strings.Cut(text, `"scripts"`); found {
		if script := gjson.Get(strings.TrimLeft(rest, " \t\r\n:"), gjson.Escape(name)); script.Type == gjson.String {
			return script.Str, true
		}
		if gjson.Valid(text) {
			return "", false
		}
	}
	_, rest, _ := strings.Cut(text, `"`+name+`":`)
	body = gjson.Parse(rest).Str
	return body, strings.Contains(body, " ") && !strings.ContainsAny(body[:1], "^~<>=0123456789") && name != "description"
}
