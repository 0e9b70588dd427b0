package pipeline

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	lockName      = "heed.lock"
	formatVersion = 1 // of heed.lock and of unit.json
)

// An entry is what heed.lock says of one stage.
type entry struct {
	Name string `json:"name"`
	Kind Kind   `json:"kind"`
	recipe
	product
	Folded []Key `json:"folded"` // of a record: the marks of all that it has taken in, sorted
}

// A recipe is what a product was made from.
type recipe struct {
	Params []Param `json:"params"` // as lockParams gives them
	Inputs []input `json:"inputs"`
}

type input struct {
	Stage  string `json:"stage"`
	Digest Digest `json:"digest"`
}

const hashedValue = "sha256:"

// lockParams replaces each value that is long, or not text, by its digest.
func lockParams(params []Param) []Param {
	params = sortedParams(params)
	for i, p := range params {
		if len(p.Value) > 256 || !utf8.ValidString(p.Value) {
			params[i].Value = hashedValue + Sum([]byte(p.Value)).String()
		}
	}
	return params
}

// A valueError is about one string, by which its line in a file can be found.
type valueError struct{ value, problem string }

func (e *valueError) Error() string { return fmt.Sprintf("%q %s", e.value, e.problem) }

// asSaved undoes what a checkout or an editor may do to a text file.
func asSaved(data []byte) []byte {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	if bytes.IndexByte(data, '\r') < 0 {
		return data
	}
	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
}

// A lock is what heed.lock holds.
type lock struct {
	entries  map[string]entry
	archives []Digest // of each archive that raw/ was packed into, the latest last
}

func parseLock(path string, data []byte) (lock, error) {
	var file struct {
		Version  int      `json:"version"`
		Archives []Digest `json:"archives"`
		Stages   []entry  `json:"stages"`
	}
	if err := decode(path, data, &file, &file.Version); err != nil {
		return lock{}, err
	}
	entries := make(map[string]entry, len(file.Stages))
	for _, e := range file.Stages {
		if _, dup := entries[e.Name]; dup {
			return lock{}, damaged(path, data, &valueError{e.Name, "is listed twice"})
		}
		if err := e.check(); err != nil {
			return lock{}, damaged(path, data, err)
		}
		slices.SortFunc(e.Outputs, byName)
		slices.SortFunc(e.Units, byLabel)
		slices.SortFunc(e.Folded, byKey)
		entries[e.Name] = e
	}
	return lock{entries, file.Archives}, nil
}

func (e entry) check() error {
	if !stageName.MatchString(e.Name) {
		return &valueError{e.Name, "is not a stage's name"}
	}
	if !e.Kind.valid() {
		return &valueError{string(e.Kind), "is not a kind of stage"}
	}
	check := checkName
	if e.Kind == Record {
		check = checkRecordName
	}
	if err := checkNames(e.Outputs, check); err != nil {
		return err
	}
	seen := make(map[Key]bool, len(e.Units))
	for _, u := range e.Units {
		if seen[u.Key] {
			return &valueError{u.Key.String(), "is listed twice"}
		}
		seen[u.Key] = true
		if err := checkNames(u.Artefacts, checkName); err != nil {
			return err
		}
	}
	return nil
}

func checkNames(artefacts []Artefact, check func(string) error) error {
	for _, a := range artefacts {
		if err := check(a.Name); err != nil {
			return err
		}
	}
	return nil
}

// decode strictly reads a versioned JSON file into v, of which version is a field.
func decode[T any](path string, data []byte, v *T, version *int) error {
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.DisallowUnknownFields()
	err := dec.Decode(v)
	if err != nil {
		// A newer format need not fit v, and may have failed before its version.
		var head struct{ Version int }
		if json.Unmarshal(data, &head) == nil {
			*version = head.Version
		}
	} else if rest := bytes.TrimSpace(data[dec.InputOffset():]); len(rest) > 0 {
		err = json.Unmarshal(data, new(struct{})) // says where the stray text is
	}
	switch {
	case *version > formatVersion:
		return fmt.Errorf("%s has format version %d, and this heed reads up to version %d; upgrade heed", path, *version, formatVersion)
	case err != nil:
		return damaged(path, data, err)
	case *version < 1:
		return damaged(path, data, &valueError{"version", "is missing or below 1"})
	}
	return nil
}

// damaged places err, which is about data, on its line.
func damaged(path string, data []byte, err error) error {
	offset := 0
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = int(e.Offset) - 1
	} else if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset, err = int(e.Offset)-1, fmt.Errorf("unexpected %s", e.Value)
	} else if e, ok := errors.AsType[*valueError](err); ok {
		offset = bytes.Index(data, appendString(nil, e.value))
	} else if field, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
		offset, err = bytes.Index(data, []byte(field)), fmt.Errorf("unknown field %s", field)
	} else if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		offset, err = len(data), errors.New("the file ends too soon")
	}
	line := 1 + bytes.Count(data[:min(max(offset, 0), len(data))], []byte("\n"))
	return fmt.Errorf("%s:%d: damaged: %w; restore it from version control or a backup", path, line, err)
}

// formatLock gives each param, input, output and unit a line of its own, which
// encoding/json can't, so that a diff shows just what changed.
func formatLock(l lock, sizeHint int) []byte {
	const indent = "      " // of a stage's fields
	b := fmt.Appendf(make([]byte, 0, sizeHint), "{\n  \"version\": %d", formatVersion)
	b = append(appendLines(b, "  ", "archives", l.archives, appendHash), ",\n  \"stages\": ["...)
	for i, name := range slices.Sorted(maps.Keys(l.entries)) {
		e := l.entries[name]
		if i > 0 {
			b = append(b, ',')
		}
		b = fmt.Appendf(b, "\n    {\n      \"name\": %q,\n      \"kind\": %q", e.Name, e.Kind)
		b = appendLines(b, indent, "params", e.Params, appendParam)
		b = appendLines(b, indent, "inputs", e.Inputs, appendInput)
		b = appendLines(b, indent, "outputs", e.Outputs, appendArtefact)
		b = appendLines(b, indent, "units", e.Units, appendUnit)
		b = appendLines(b, indent, "folded", e.Folded, appendHash)
		b = append(b, "\n    }"...)
	}
	return append(b, "\n  ]\n}\n"...)
}

func appendLines[T any](b []byte, indent, field string, items []T, appendItem func([]byte, T) []byte) []byte {
	if len(items) == 0 {
		return b
	}
	b = fmt.Appendf(b, ",\n%s%q: [", indent, field)
	for _, item := range items {
		b = append(appendItem(append(b, "\n  "+indent...), item), ',')
	}
	return append(b[:len(b)-1], "\n"+indent+"]"...)
}

func appendParam(b []byte, p Param) []byte {
	b = appendString(append(b, `{"name": `...), p.Name)
	b = appendString(append(b, `, "value": `...), p.Value)
	return append(b, '}')
}

func appendInput(b []byte, in input) []byte {
	b = appendString(append(b, `{"stage": `...), in.Stage)
	b = appendHash(append(b, `, "digest": `...), in.Digest)
	return append(b, '}')
}

func appendArtefact(b []byte, a Artefact) []byte {
	b = appendString(append(b, `{"name": `...), a.Name)
	b = appendHash(append(b, `, "digest": `...), a.Digest)
	b = strconv.AppendInt(append(b, `, "size": `...), a.Size, 10)
	return append(b, '}')
}

func appendUnit(b []byte, u Done) []byte {
	b = appendString(append(b, `{"label": `...), u.Label)
	b = appendHash(append(b, `, "key": `...), u.Key)
	b = append(b, `, "outputs": [`...)
	for i, a := range u.Artefacts {
		if i > 0 {
			b = append(b, ", "...)
		}
		b = appendArtefact(b, a)
	}
	return append(b, "]}"...)
}

func appendHash[H Key | Digest](b []byte, h H) []byte {
	d := Digest(h)
	return append(hex.AppendEncode(append(b, '"'), d[:]), '"')
}

func appendString(b []byte, s string) []byte {
	b = append(b, '"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			b = append(b, '\\', byte(r))
		case r < ' ':
			b = fmt.Appendf(b, `\u%04x`, r)
		default:
			b = utf8.AppendRune(b, r)
		}
	}
	return append(b, '"')
}
