package agents

// Cursor is described from its documentation. A user's own rules are a setting, not a file.
var cursor = Agent{
	ID:    "cursor",
	Name:  "Cursor",
	Marks: []string{".cursor", ".cursorrules"},
	load:  loadCursor,
}

func loadCursor(l *loader) {
	l.reads("AGENTS.md, the root's CLAUDE.md and .cursorrules, and .mdc files in .cursor/rules", "move the rules into AGENTS.md or an .mdc file")
	l.nested(0, "AGENTS.md")
	l.load("CLAUDE.md", AtStart, 0)
	l.load(".cursorrules", AtStart, 0)
	l.rules(".cursor/rules", ".mdc")
}
