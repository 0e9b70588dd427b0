package shell

// Parses reports whether the line itself parses, whatever becomes of the scripts nested in it.
func Parses(line string) bool {
	_, failure := parse(line)
	if failure == nil {
		return true
	}
	_, mended := (&analyser{line: &Line{}}).withoutBadBackquotes(line, failure)
	return mended
}
