package agents

// Windsurf is described from its documentation.
var windsurf = Agent{
	ID:       "windsurf",
	Name:     "Windsurf",
	Personal: []string{".codeium/windsurf/memories/global_rules.md"},
	Marks:    []string{".windsurf", ".windsurfrules"},
	load:     loadWindsurf,
}

func loadWindsurf(l *loader) {
	l.reads("AGENTS.md, .windsurf/rules and the root's .windsurfrules", "move the rules into AGENTS.md")
	l.nested(0, "AGENTS.md")
	l.load(".windsurfrules", AtStart, 0)
	l.rules(".windsurf/rules", ".md")
}
