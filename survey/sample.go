package survey

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/heed/heed/data"
	"github.com/heed/heed/internal/textfile"
)

// lot is a random number that depends on the seed and the name alone.
func lot(seed int, name string) uint64 {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %s", seed, name))
	return binary.BigEndian.Uint64(sum[:])
}

// A Sample draws repositories in a seeded order until enough of them qualify.
// A larger sample from the same names and seed begins with the smaller.
type Sample struct {
	// Repos are those drawn so far, whether or not they qualified.
	Repos []data.CrawledRepo

	waiting []string
	wanted  int
	names   map[string]bool
	texts   map[[sha256.Size]byte]bool
}

// NewSample starts a draw of size repositories, or of all if size is 0. Neither
// the order of the names nor their letter case nor repeats among them matter.
func NewSample(names []string, size, seed int) *Sample {
	lots := map[string]uint64{}
	var waiting []string
	for _, name := range slices.Sorted(slices.Values(names)) {
		if _, repeat := lots[strings.ToLower(name)]; !repeat {
			lots[strings.ToLower(name)] = lot(seed, strings.ToLower(name))
			waiting = append(waiting, name)
		}
	}
	slices.SortStableFunc(waiting, func(a, b string) int { return cmp.Compare(lots[strings.ToLower(a)], lots[strings.ToLower(b)]) })
	return &Sample{waiting: waiting, wanted: cmp.Or(size, len(waiting)), names: map[string]bool{}, texts: map[[sha256.Size]byte]bool{}}
}

// Next returns the repositories to visit next, which are no more than are
// still wanted, and none once the draw is over.
func (s *Sample) Next() []string {
	n := min(s.wanted, len(s.waiting))
	next := s.waiting[:n]
	s.waiting = s.waiting[n:]
	return next
}

// Add takes the visits to [Sample.Next]'s repositories, in the same order, and
// reports whether each qualifies.
func (s *Sample) Add(v Visit) bool {
	if v.Status == data.RepoSurveyed {
		name, text := strings.ToLower(v.Repo), sha256.Sum256([]byte(v.Files[0].Text))
		switch {
		case s.names[name]:
			v.Status = data.RepoRepeated
		case s.texts[text]:
			v.Status = data.RepoIdentical
		default:
			s.names[name], s.texts[text] = true, true
			s.wanted--
		}
	}
	s.Repos = append(s.Repos, v.CrawledRepo)
	return v.Status == data.RepoSurveyed
}

var (
	// No name is only dots.
	repoName = regexp.MustCompile(`^\w[\w.-]*/\.*[\w-][\w.-]*$`)
	repoURL  = regexp.MustCompile(`^(?i:(?:https?://)?(?:www\.)?github\.com/|git@github\.com:)`)
)

const maxListBytes = 8 << 20

// ReadList reads a file that names one repository a line, as OWNER/NAME or by
// its address on github.com. Blank lines and whatever follows # are ignored.
func ReadList(path string) ([]string, error) {
	text, err := textfile.Read(path, maxListBytes)
	if err != nil {
		return nil, err
	}
	var names []string
	for i, line := range strings.Split(string(text), "\n") {
		line, _, _ = strings.Cut(line, "#")
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		name := strings.TrimSuffix(strings.TrimSuffix(repoURL.ReplaceAllString(line, ""), "/"), ".git")
		if !repoName.MatchString(name) {
			// The line isn't quoted, since an address may hold a token.
			return nil, textfile.Errorf(path, i+1, "this is not a repository; write OWNER/NAME or https://github.com/OWNER/NAME, one a line")
		}
		names = append(names, name)
	}
	if len(names) == 0 {
		return nil, textfile.Errorf(path, 0, "it names no repository; write OWNER/NAME, one a line")
	}
	return names, nil
}
