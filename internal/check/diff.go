package check

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/heed/heed/data"
	"github.com/heed/heed/internal/deps"
)

// A diff is what could be read of a run's changes. Unlike a parser for applying
// patches, it keeps all that comes before a cut or a fault, and copies no text.
type diff struct {
	files []fileDiff
	flaw  string // why changes may be missing
}

// A fileDiff is the change to one file.
type fileDiff struct {
	path    string
	from    string // the former path, if it was renamed
	header  string // its first line
	hunks   string // from the first "@@" on
	created bool
	binary  bool
	partial bool // the diff was cut here
}

func parseDiff(text string, truncated bool) *diff {
	d := new(diff)
	var f *fileDiff
	start := func(header string) {
		d.files = append(d.files, fileDiff{header: header})
		f = &d.files[len(d.files)-1]
	}
	var hunksAt, oldLeft, newLeft, end int
	for raw := range strings.Lines(text) {
		at := end
		end += len(raw)
		if truncated && end == len(text) && raw[len(raw)-1] != '\n' && raw[0] != '+' {
			break
		}
		line := strings.TrimRight(raw, "\r\n")
		inHunks := f != nil && f.hunks != ""
		switch {
		case strings.HasPrefix(line, "diff --git "):
			start(line)
			f.path, oldLeft, newLeft = headerPath(line[len("diff --git "):]), 0, 0
		case strings.HasPrefix(line, "--- ") && oldLeft <= 0 && strings.HasPrefix(text[end:], "+++ "):
			if f == nil || inHunks {
				start(line)
			}
			if name := sidePath(line[4:]); name == "" {
				f.created = true
			} else if f.path == "" {
				f.path = name
			}
		case f == nil:
			if line != "" {
				d.flaw = "the diff has text outside any file"
			}
		case strings.HasPrefix(line, "@@"):
			if !inHunks {
				hunksAt = at
			}
			oldLeft, newLeft = hunkSize(line)
			f.hunks = text[hunksAt:end]
		case !inHunks:
			f.readHeader(line)
		case line == "" || strings.IndexByte(" +-\\", line[0]) >= 0:
			f.hunks = text[hunksAt:end]
			if line == "" || line[0] == ' ' || line[0] == '-' {
				oldLeft--
			}
			if line == "" || line[0] == ' ' || line[0] == '+' {
				newLeft--
			}
		default:
			d.flaw, f.partial = "the diff of "+f.path+" can't be read", true
		}
	}
	if truncated {
		d.flaw = "the diff was cut short"
		if f != nil {
			f.partial = true
		}
	}
	return d
}

func (f *fileDiff) readHeader(line string) {
	if name, ok := strings.CutPrefix(line, "+++ "); ok && sidePath(name) != "" {
		f.path = sidePath(name)
	} else if name, ok := strings.CutPrefix(line, "rename from "); ok {
		f.from = unquote(name)
	} else if name, ok := strings.CutPrefix(line, "rename to "); ok {
		f.path = unquote(name)
	} else if name, ok := strings.CutPrefix(line, "copy to "); ok {
		f.path, f.created = unquote(name), true
	}
	f.created = f.created || strings.HasPrefix(line, "new file mode")
	f.binary = f.binary || line == "GIT binary patch" || strings.HasPrefix(line, "Binary files ")
}

// headerPath reads "a/NAME b/NAME". Names may hold spaces, but they are equal
// unless later lines give them again.
func headerPath(names string) string {
	if mid := len(names) / 2; mid < len(names) && names[mid] == ' ' {
		return sidePath(names[mid+1:])
	}
	return sidePath(names[strings.LastIndexByte(names, ' ')+1:])
}

// sidePath reads one side's name, which is empty for a file that isn't there.
func sidePath(name string) string {
	name, _, _ = strings.Cut(name, "\t")
	if name = unquote(name); name == "/dev/null" {
		return ""
	}
	if strings.HasPrefix(name, "a/") || strings.HasPrefix(name, "b/") {
		return name[2:]
	}
	return name
}

func unquote(name string) string {
	if strings.HasPrefix(name, `"`) {
		if plain, err := strconv.Unquote(name); err == nil {
			return plain
		}
	}
	return name
}

// hunkSize reads the numbers of old and new lines from "@@ -1,2 +1,3 @@".
func hunkSize(line string) (before, after int) {
	size := func(sign string) int {
		_, span, _ := strings.Cut(line, sign)
		span, _, _ = strings.Cut(span, " ")
		if _, count, ok := strings.Cut(span, ","); ok {
			n, _ := strconv.Atoi(count)
			return n
		}
		return 1
	}
	return size(" -"), size(" +")
}

// added yields the lines that the change adds.
func (f *fileDiff) added() iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(f.hunks) {
			if line[0] == '+' && !yield(strings.TrimRight(line[1:], "\r\n")) {
				return
			}
		}
	}
}

// side returns the hunks as the file read before ('-') or after ('+').
func (f *fileDiff) side(sign byte) string {
	var b strings.Builder
	for line := range strings.Lines(f.hunks) {
		if line[0] == ' ' || line[0] == sign {
			b.WriteString(line[1:])
		}
	}
	return b.String()
}

// parsedHunks returns the hunks in the form that package deps reads.
func (f *fileDiff) parsedHunks() (hunks []deps.Hunk) {
	for line := range strings.Lines(f.hunks) {
		if ranges, ok := strings.CutPrefix(line, "@@"); ok {
			ranges, heading, _ := strings.Cut(ranges, "@@")
			ranges = strings.TrimLeft(ranges, " -")
			start, _ := strconv.Atoi(ranges[:max(strings.IndexAny(ranges, ", "), 0)])
			hunks = append(hunks, deps.Hunk{OldStart: start, Heading: strings.TrimSpace(heading)})
			continue
		}
		switch h := &hunks[len(hunks)-1]; line[0] {
		case ' ', '+', '-':
			h.Lines = append(h.Lines, deps.Line{Op: line[0], Text: line[1:]})
		case '\n', '\r':
			h.Lines = append(h.Lines, deps.Line{Op: ' '})
		}
	}
	return hunks
}

// find returns the first of the file's paths, old and new, that is wanted.
func (f *fileDiff) find(wanted func(path string) bool) (string, bool) {
	if f.from != "" && wanted(f.from) {
		return f.from, true
	}
	return f.path, wanted(f.path)
}

func (f *fileDiff) evidence(quote, why string) data.Evidence {
	return data.Evidence{Kind: "diff", Path: f.path, Quote: quote, Why: why}
}

// changes reports whether a file is among those changed.
func (d *diff) changes(file string) bool {
	return slices.ContainsFunc(d.files, func(f fileDiff) bool { return f.path == file || f.from == file })
}
