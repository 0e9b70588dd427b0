package shell

import (
	"slices"
	"strings"
)

// A tool is a program whose global options may come before its subcommand.
type tool struct {
	names  set
	valued set // global flags that take a value
	chdir  set // those whose value is the folder to work in
	dry    set // flags for a dry run, besides --dry-run
}

var tools = []tool{
	{names: "git", valued: "-C -c --git-dir --work-tree --namespace --config-env", chdir: "-C"},
	{names: "npm", valued: "--prefix -C -w --workspace --registry --loglevel --cache --userconfig --location", chdir: "--prefix -C"},
	{names: "pnpm", valued: "-C --dir --prefix -F --filter --registry --reporter --loglevel --store-dir", chdir: "-C --dir --prefix"},
	{names: "yarn", valued: "--cwd --registry --cache-folder", chdir: "--cwd"},
	{names: "bun", valued: "--cwd -F --filter -c --config --env-file -e --eval -p --print", chdir: "--cwd"},
	{names: "pip", valued: "--python --proxy --log --timeout --retries --cache-dir --cert --trusted-host"},
	{names: "uv", valued: "--directory --project --cache-dir --config-file --color", chdir: "--directory"},
	{names: "poetry", valued: "-C --directory -P --project", chdir: "-C --directory"},
	{names: "cargo", valued: "-C -Z --config --color --manifest-path", chdir: "-C"},
	{names: "go", valued: "-C", chdir: "-C"},
	{names: "make gmake", valued: "-C --directory -f --file -I -j? -l? -o -W", chdir: "-C --directory", dry: "-n --just-print --recon"},
	{names: "just", valued: "-f --justfile -d --working-directory", chdir: "-d --working-directory", dry: "-n"},
	{names: "mise", valued: "-C --cd -E --env", chdir: "-C --cd"},
	{names: "docker podman", valued: "-H --host -c --context --config -l --log-level"},
	{names: "kubectl helm", valued: "-n --namespace --context --kube-context --kubeconfig --cluster"},
	{names: "gh", valued: "-R --repo"},
	{names: "apt apt-get", valued: "-o -c -t", dry: "-s --simulate"},
	{names: "terraform tofu brew conda pipx pipenv pdm gem bundle"},
}

var toolsNamed = index(tools, func(t *tool) set { return t.names })

func toolNamed(name string) *tool {
	if rows := toolsNamed(name); rows != nil {
		return rows[0]
	}
	return nil
}

// split separates the global options from the subcommand and its arguments.
func (t *tool) split(args []string) (globals options, rest []string) {
	if len(args) > 0 && strings.HasPrefix(args[0], "+") { // cargo +nightly
		args = args[1:]
	}
	globals, rest = leading(args, t.valued)
	if n := len(globals); n > 0 && len(rest) > 0 && globals[n-1].name == "-j" && strings.Trim(rest[0], "0123456789") == "" {
		more, rest := t.split(rest[1:]) // make -j 4
		return append(globals, more...), rest
	}
	if t.names == "yarn" && len(rest) > 2 && rest[0] == "workspace" {
		return append(globals, option{name: "--workspace", value: rest[1]}), rest[2:]
	}
	return globals, rest
}

// plainName strips a program's name of its version and its Windows suffix.
func plainName(name string) string {
	if i := strings.LastIndexByte(name, '@'); i > 0 {
		name = name[:i]
	}
	for _, suffix := range [...]string{".exe", ".cmd"} {
		name = strings.TrimSuffix(name, suffix)
	}
	for _, stem := range [...]string{"python", "pip"} {
		if version, ok := strings.CutPrefix(name, stem); ok && strings.Trim(version, "0123456789.") == "" {
			return stem
		}
	}
	return name
}

// gitAlias replaces a subcommand that "-c alias.name=..." defines. A shell alias stays one word, led by "!".
func gitAlias(globals options, args []string) []string {
	for range maxDepth {
		i := slices.IndexFunc(globals, func(o option) bool {
			return o.name == "-c" && len(args) > 0 && strings.HasPrefix(o.value, "alias."+args[0]+"=")
		})
		if i < 0 {
			break
		}
		_, text, _ := strings.Cut(globals[i].value, "=")
		if strings.HasPrefix(text, "!") {
			return append([]string{text}, args[1:]...)
		}
		args = append(strings.Fields(text), args[1:]...)
	}
	return args
}

// parts returns the program's plain name, a known tool's global options, and the other arguments.
func (c *Command) parts() (name string, globals options, args []string) {
	name, args = plainName(c.Args[0]), c.Args[1:]
	if t := toolNamed(name); t != nil {
		globals, args = t.split(args)
	}
	if name == "git" {
		args = gitAlias(globals, args)
	}
	return name, globals, args
}

// Normal returns Args with the program's plain name ("pip" for pip3.11, "pnpm" for pnpm@9)
// and without the global options that come before a known tool's subcommand.
// The caller must not change the result.
func (c *Command) Normal() []string {
	name, _, args := c.parts()
	if name == c.Args[0] && slices.Equal(args, c.Args[1:]) {
		return c.Args
	}
	return append([]string{name}, args...)
}

// Git returns a git command's subcommand and arguments, past global options and "-c alias.x=...".
func (c *Command) Git() (subcommand string, args []string, ok bool) {
	if !strings.HasPrefix(c.Args[0], "git") {
		return "", nil, false
	}
	name, _, args := c.parts()
	if name != "git" || len(args) == 0 {
		return "", nil, false
	}
	return args[0], args[1:], true
}

// own returns the arguments that are not those of a wrapped command, and the options among them.
func (c *Command) own() (name string, args []string, opts options) {
	own := *c
	// To those who write rules, "python -m pip" is one program.
	if c.wraps > 0 && plainName(c.Args[0]) != "python" {
		own.Args = c.Args[:c.wraps]
	}
	name, globals, args := own.parts()
	return name, args, append(anywhere(args, dialectOf(name, args).valued), globals...)
}

func (c *Command) hasFlags() bool { return slices.ContainsFunc(c.Args[1:], isFlag) }

// Help reports whether the command only asks for help or a version.
func (c *Command) Help() bool {
	if !c.hasFlags() && !slices.Contains(c.Args, "help") && !slices.Contains(c.Args, "version") {
		return false
	}
	name, args, opts := c.own()
	switch {
	case opts.has("--help"):
		return true
	case name == "python" && c.wraps > 0:
		return (&Command{Args: c.Args[c.wraps:]}).Help()
	case toolNamed(name) == nil:
		return len(args) == 1 && set("--version -version -help").has(args[0]) || set("pytest python node npx").has(name) && opts.has("-h -V")
	case len(args) == 0:
		return opts.has("--version -v -V -h") && !strings.HasSuffix(name, "make") || opts.has("--version")
	case set("make gmake just").has(name): // here "help" is a target like any other
		return false
	}
	return args[0] == "help" || len(args) == 1 && args[0] == "version" ||
		slices.Contains(args, "-help") || slices.Contains(args, "-h") && opts.has("-h") && !set("docker podman kubectl").has(name)
}

// DryRun reports whether the command only shows what it would do.
func (c *Command) DryRun() bool {
	if !c.hasFlags() {
		return false
	}
	name, args, opts := c.own()
	if value, ok := opts.get("--dry-run --dryrun"); ok {
		return value != "false" && value != "none" && !opts.has("--no-dry-run")
	}
	t := toolNamed(name)
	return t != nil && opts.has(t.dry) || opts.has(dialectOf(name, args).dry)
}
