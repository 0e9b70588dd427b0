package deps

import "strings"

// keyed describes a TOML format in which a dependency is a key of a table.
type keyed struct {
	tables string // dotted paths, separated by spaces
	// settings are the keys of other tables that can look like dependencies.
	settings string
	// versionsOnly says that few other values are dotted numbers, so that one
	// with no operator is enough to go on.
	versionsOnly bool
}

var (
	cargoTables = keyed{
		tables: `dependencies dev-dependencies build-dependencies dev_dependencies build_dependencies workspace.dependencies
			target.*.dependencies target.*.dev-dependencies target.*.build-dependencies`,
		settings: `version edition rust-version msrv resolver opt-level debug name authors description documentation readme homepage
			repository license license-file keywords categories publish exclude include lints badges`,
		versionsOnly: true,
	}
	poetryTables = keyed{
		tables: `tool.poetry.dependencies tool.poetry.dev-dependencies tool.poetry.group.*.dependencies
			tool.pixi.dependencies tool.pixi.pypi-dependencies tool.pixi.feature.*.dependencies`,
		settings: "python requires-python requires-poetry version minversion required-version python_version python-version pythonVersion",
	}
	pipfileTables = keyed{tables: "packages dev-packages", settings: "python_version python_full_version"}
)

func readCargo(text string, whole bool) []entry {
	return cargoTables.read(scan(text, tomlSyntax, whole))
}

func readPipfile(text string, whole bool) []entry {
	return pipfileTables.read(scan(text, tomlSyntax, whole))
}

func (k keyed) read(values []value) []entry {
	var entries []entry
	renamed := map[string]string{}
	least := k.leastShape(values)
	for _, v := range values {
		keys := k.inTable(v)
		if rest, ok := v.under(unseen); ok && k.shapeOf(v) >= least {
			keys = rest
		}
		if len(keys) == 0 || keys[0] == "python" {
			continue
		}
		entries = append(entries, entry{keys[0], v.line})
		if len(keys) == 2 && keys[1] == "package" {
			renamed[keys[0]] = v.text
		}
	}
	for i, e := range entries {
		if name, ok := renamed[e.name]; ok {
			entries[i].name = name
		}
	}
	return entries
}

// inTable returns the keys of a value below a table of dependencies.
func (k keyed) inTable(v value) []string {
	for table := range strings.FieldsSeq(k.tables) {
		if keys, ok := v.under(table); ok {
			return keys
		}
	}
	return nil
}

// leastShape lets a doubtful entry count when it stands among sure ones.
func (k keyed) leastShape(values []value) shape {
	for _, v := range values {
		if k.shapeOf(v) == likely || !k.versionsOnly && len(v.path) == 2 && v.path[0] == unseen && v.key() == "python" {
			return possible
		}
	}
	return likely
}

// shapeOf judges a value whose table is out of sight.
func (k keyed) shapeOf(v value) shape {
	keys, ok := v.under(unseen)
	switch {
	case !ok || len(keys) == 0 || v.element || oneOf(keys[0], k.settings):
		return unlike
	case len(keys) == 2 && oneOf(keys[1], "version git package"):
		return likely
	case len(keys) == 2 && oneOf(keys[1], "path workspace url") && k.versionsOnly:
		return likely
	case len(keys) == 2 && oneOf(keys[1], "path url"):
		return possible
	case len(keys) > 1 || !v.quoted:
		return unlike
	}
	s := shapeOf(v.text)
	switch {
	case s != unlike && k.versionsOnly && v.text != "*" && strings.ContainsAny(v.text, "0123456789"):
		return likely
	case s == likely && isDigit(v.text[0]) && strings.Count(v.text, ".") < 2:
		return possible
	}
	return s
}
