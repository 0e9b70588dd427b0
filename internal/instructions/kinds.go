package instructions

import (
	"path"
	"slices"
	"strings"
)

// A Kind is a convention for naming instruction files.
type Kind string

// The kinds.
const (
	Agents         Kind = "agents"
	AgentsOverride Kind = "agents-override"
	AgentsRule     Kind = "agents-rule"
	Claude         Kind = "claude"
	ClaudeLocal    Kind = "claude-local"
	ClaudeRule     Kind = "claude-rule"
	Gemini         Kind = "gemini"
	Copilot        Kind = "copilot"
	CopilotRule    Kind = "copilot-rule"
	Cursor         Kind = "cursor"
	CursorRule     Kind = "cursor-rule"
	Windsurf       Kind = "windsurf"
	WindsurfRule   Kind = "windsurf-rule"
	Imported       Kind = "imported" // found only through an import
)

// A kind is known either by a file's name, or by a folder that holds the file
// at any depth and an ending. It belongs to the folder that holds all of that.
type kind struct {
	Kind
	file    string
	folder  string
	endings []string
	imports bool       // @path pulls in another file
	globs   []string   // the keys of front matter that narrow its scope
	unset   Activation // when front matter doesn't say; Always if empty
}

// kinds is searched in order.
var kinds = []kind{
	{Kind: Agents, file: "AGENTS.md"},
	{Kind: AgentsOverride, file: "AGENTS.override.md"},
	{Kind: Claude, file: "CLAUDE.md", folder: ".claude", imports: true},
	{Kind: Claude, file: "CLAUDE.md", imports: true},
	{Kind: ClaudeLocal, file: "CLAUDE.local.md", imports: true},
	{Kind: Gemini, file: "GEMINI.md", folder: ".gemini", imports: true},
	{Kind: Gemini, file: "GEMINI.md", imports: true},
	{Kind: Copilot, file: "copilot-instructions.md", folder: ".github"},
	{Kind: Cursor, file: ".cursorrules"},
	{Kind: Windsurf, file: ".windsurfrules"},
	{Kind: AgentsRule, folder: ".agents/rules", endings: []string{".md", ".mdc"}, globs: []string{"globs", "paths", "applyto"}},
	{Kind: ClaudeRule, folder: ".claude/rules", endings: []string{".md"}, globs: []string{"paths", "globs"}},
	{Kind: CopilotRule, folder: ".github/instructions", endings: []string{".instructions.md"}, globs: []string{"applyto"}, unset: OnRequest},
	{Kind: CursorRule, folder: ".cursor/rules", endings: []string{".mdc", ".md"}, globs: []string{"globs"}, unset: OnRequest},
	{Kind: WindsurfRule, folder: ".windsurf/rules", endings: []string{".md"}, globs: []string{"globs"}},
}

// classify returns the kind of a file in dir, or nil, and the folder that it instructs.
func classify(dir, base string) (_ *kind, home string) {
	for i := range kinds {
		k := &kinds[i]
		switch {
		case k.file == base && k.folder == "":
			return k, dir
		case k.file == base && path.Base(dir) == k.folder:
			return k, path.Dir(dir)
		case slices.ContainsFunc(k.endings, func(ending string) bool { return strings.HasSuffix(base, ending) }):
			if home, ok := above(dir, k.folder); ok {
				return k, home
			}
		}
	}
	return nil, ""
}

// above returns the part of dir that comes before folder, if dir is in such a folder.
func above(dir, folder string) (string, bool) {
	before, _, ok := strings.Cut("/"+dir+"/", "/"+folder+"/")
	return path.Clean("." + before), ok
}

// isAgentFolder reports whether dir is, leads to or lies in a kind's folder.
func isAgentFolder(dir string) bool {
	if !strings.Contains(dir, ".") {
		return false
	}
	return slices.ContainsFunc(kinds, func(k kind) bool {
		if top, _, _ := strings.Cut(k.folder, "/"); top == path.Base(dir) {
			return true
		}
		_, within := above(dir, k.folder)
		return within && k.endings != nil
	})
}

// meant returns the name that a file at the root has but for letter case, or "".
func meant(base string) string {
	for _, k := range kinds {
		if k.folder == "" && strings.EqualFold(k.file, base) {
			return k.file
		}
	}
	return ""
}
