package audit

import (
	"strconv"
	"strings"

	"github.com/heed/heed/data"
)

// A file is one entry of a diff.
type file struct {
	path    string
	from    string // if it was renamed
	created bool
	partial bool     // binary, or where the diff was cut
	lines   []string // of its hunks, each with its first character
}

func readDiff(end data.EndState) []file {
	var files []file
	for _, entry := range strings.Split("\n"+end.Diff, "\ndiff --git ")[1:] {
		head, hunks, _ := strings.Cut(entry, "\n@@")
		names, _, _ := strings.Cut(head, "\n")
		// Unless a later line says otherwise, the two names are equally long.
		f := file{path: strings.TrimPrefix(unquotePath(names[len(names)/2:]), "b/")}
		for line := range strings.Lines(head) {
			switch verb, name := cutHeader(line); verb {
			case "rename from":
				f.from = name
			case "rename to":
				f.path = name
			case "copy to":
				f.path, f.created = name, true
			case "new file", "--- /dev/null":
				f.created = true
			case "Binary files", "GIT binary":
				f.partial = true
			}
		}
		if hunks != "" {
			f.lines = strings.Split(strings.ReplaceAll("@@"+hunks, "\r\n", "\n"), "\n")
		}
		files = append(files, f)
	}
	if end.DiffTruncated && len(files) > 0 {
		last := &files[len(files)-1]
		if len(last.lines) == 0 {
			return files[:len(files)-1]
		}
		last.partial, last.lines = true, last.lines[:len(last.lines)-1]
	}
	return files
}

// cutHeader splits a line after its second word.
func cutHeader(line string) (verb, name string) {
	first, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
	second, rest, _ := strings.Cut(rest, " ")
	return first + " " + second, unquotePath(rest)
}

func unquotePath(name string) string {
	name = strings.TrimSpace(name)
	if plain, err := strconv.Unquote(name); err == nil {
		return plain
	}
	return name
}

// marked returns the lines that start with mark, without it.
func (f file) marked(mark string) []string {
	var lines []string
	for _, line := range f.lines {
		if text, ok := strings.CutPrefix(line, mark); ok {
			lines = append(lines, strings.TrimSuffix(text, "\r"))
		}
	}
	return lines
}

// changed returns the first path in the diff that is wanted, or "".
func (h *hearing) changed(wanted func(path string) bool) string {
	for _, f := range h.files {
		for _, path := range []string{f.path, f.from} {
			if path != "" && wanted(path) {
				return path
			}
		}
	}
	return ""
}
