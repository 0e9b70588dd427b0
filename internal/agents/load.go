package agents

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// A Repo is what decides which of a repository's instructions an agent loads.
// Its paths are slash-separated, from the root.
type Repo struct {
	// Files has each instruction file under its own path and under every link to it.
	Files map[string]File
	// Read returns a settings file, or nil. It may itself be nil.
	Read func(path string) []byte
}

// A File is an instruction file.
type File struct {
	Path      string // its own, through no link
	Bytes     int
	Imports   []string
	ByGlob    bool // its front matter limits it to some paths
	OnRequest bool // its front matter leaves it until it is asked for
}

// When says how soon an agent loads a file. Sooner is greater.
type When int

// The times at which a file is loaded.
const (
	Never    When = iota // it is no file of this agent's
	Withheld             // it would be loaded, but for another file or a limit
	Later                // once the agent works where the file applies, or asks for it
	AtStart
)

// A Load is what an agent does with one file.
type Load struct {
	When  When
	Bytes int // how many reach the model, from the file's start
	// Why and Fix are set unless the whole file is loaded.
	Why, Fix string
}

// Loads are what an agent does with each of a repository's files.
type Loads struct {
	byPath map[string]Load
	other  Load
}

// Of returns the load of the file whose own path is given.
func (l Loads) Of(path string) Load {
	if load, ok := l.byPath[path]; ok {
		return load
	}
	return l.other
}

// Loads says what the agent loads when started in a folder, "." for the root.
// It is what a current version is known to do with default personal settings:
// only a recorded request shows what a run was really given.
func (a *Agent) Loads(repo *Repo, start string) Loads {
	l := &loader{repo: repo, Loads: Loads{byPath: map[string]Load{}}, chain: []string{"."}}
	for dir := path.Clean(start); dir != "." && dir != "/"; dir = path.Dir(dir) {
		l.chain = slices.Insert(l.chain, 1, dir)
	}
	a.load(l)
	return l.Loads
}

// A loader works out one agent's loads.
type loader struct {
	Loads
	repo  *Repo
	chain []string // the folders from the root down to the start
}

// reads sets what is said of the files that the agent never looks for.
func (l *loader) reads(what, fix string) {
	l.other = Load{Why: "it reads only " + what, Fix: fix}
}

func (l *loader) settings(name string) []byte {
	if l.repo.Read == nil {
		return nil
	}
	return l.repo.Read(name)
}

// in returns the paths of those of the names that are in dir.
func (l *loader) in(dir string, names ...string) []string {
	var found []string
	for _, name := range names {
		if _, ok := l.repo.Files[path.Join(dir, name)]; ok {
			found = append(found, path.Join(dir, name))
		}
	}
	return found
}

// onChain is [loader.in] for every folder down to the start.
func (l *loader) onChain(names ...string) []string {
	var found []string
	for _, dir := range l.chain {
		found = append(found, l.in(dir, names...)...)
	}
	return found
}

// each visits the files whose path ends in name, with the folder before it.
func (l *loader) each(name string, visit func(file, dir string)) {
	for _, file := range l.where(func(file string) bool { return file == name || strings.HasSuffix(file, "/"+name) }) {
		visit(file, path.Clean(strings.TrimSuffix(file, name)))
	}
}

func (l *loader) where(match func(file string) bool) []string {
	var found []string
	for file := range maps.Keys(l.repo.Files) {
		if match(file) {
			found = append(found, file)
		}
	}
	slices.Sort(found)
	return found
}

// when says how soon a folder's files are loaded by an agent that also reads
// those of the folders that it goes on to work in.
func (l *loader) when(dir string) When {
	if slices.Contains(l.chain, dir) {
		return AtStart
	}
	return Later
}

// nested loads the files of these names in any folder, following imports for some hops.
func (l *loader) nested(hops int, names ...string) {
	for _, name := range names {
		l.each(name, func(file, dir string) { l.load(file, l.when(dir), hops) })
	}
}

// rules loads the files of a rules folder as their front matter says.
func (l *loader) rules(folder, ending string) {
	for _, file := range l.where(func(file string) bool { return strings.HasSuffix(file, ending) }) {
		if dir, _, ok := strings.Cut("/"+file, "/"+folder+"/"); ok {
			when := l.when(path.Clean("." + dir))
			if f := l.repo.Files[file]; f.ByGlob || f.OnRequest {
				when = Later
			}
			l.load(file, when, 0)
		}
	}
}

// load loads a whole file, and what it imports within some hops.
func (l *loader) load(name string, when When, hops int) {
	seen := map[string]bool{}
	for hop, level := 0, []string{name}; len(level) > 0; hop++ {
		var next []string
		for _, name := range level {
			file, ok := l.repo.Files[name]
			if !ok || seen[file.Path] {
				continue
			}
			seen[file.Path] = true
			next = append(next, file.Imports...)
			switch {
			case hop <= hops:
				l.set(name, Load{When: when, Bytes: file.Bytes})
			case hops == 0:
				l.withhold(name, "it doesn't expand @imports", "move the rules into the importing file")
			default:
				l.withhold(name, fmt.Sprintf("it follows only %d levels of imports", hops), "import the file nearer the top")
			}
		}
		level = next
	}
}

func (l *loader) withhold(name, why, fix string) {
	l.set(name, Load{When: Withheld, Why: why, Fix: fix})
}

// set keeps the best of the ways in which a file is reached.
func (l *loader) set(name string, load Load) {
	own := l.repo.Files[name].Path
	if old := l.byPath[own]; load.When > old.When || load.When == old.When && load.Bytes > old.Bytes {
		l.byPath[own] = load
	}
}
