package textfile

import "fmt"

// An Error is a fault at a place in a file.
type Error struct {
	File  string
	Line  int // counted from 1; 0 for the file as a whole
	Cause string
}

// Error returns "file:line: cause", or "file: cause" where there is no line.
func (e *Error) Error() string {
	if e.Line <= 0 {
		return e.File + ": " + e.Cause
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Cause)
}

// Errorf returns an [*Error] with a formatted cause.
func Errorf(file string, line int, format string, args ...any) error {
	return &Error{File: file, Line: line, Cause: fmt.Sprintf(format, args...)}
}
