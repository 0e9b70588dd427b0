package deps

// A manager is one package manager's command line. Lists are separated by
// spaces. In a subcommand, / joins words and * stands for any one.
type manager struct {
	programs     string
	adds         string // subcommands whose operands are packages to add
	tools        string // the same, for packages that go outside the project
	others       string // subcommands that work on dependencies and add none
	bareInstalls bool   // with no subcommand, it installs
	valued       string // flags that take the next word
	global       string // flags that take it outside the project
	inert        string // flags besides --help and --dry-run with which it changes nothing
	unbundled    bool   // -abc is one flag
	itself       string // packages that are the installer, not a dependency
	name         func(operand string) string
}

const (
	nodeValued = "--registry --tag --cwd --prefix --loglevel --cache --cache-dir --cpu --os --libc --network-concurrency "
	pipValued  = `-r --requirement -c --constraint -e --editable -t --target -i --index-url --extra-index-url
		-f --find-links -C --config-settings --prefix --python --python-version --only-binary --no-binary
		--cache-dir --trusted-host --keyring-provider --group `
)

var managers = []manager{
	{
		programs: "npm cnpm", name: npmName, unbundled: true,
		adds:   "install i add in ins inst insta instal isnt isntall install-test it",
		others: "ci clean-install ic install-clean install-ci-test cit uninstall remove rm r un unlink update up upgrade dedupe prune audit/fix",
		valued: nodeValued + `-w --workspace -C --omit --include --only --save-prefix --install-strategy --before
			--userconfig --location --scope --otp --proxy --https-proxy --fetch-timeout --fetch-retries --maxsockets`,
		global: "-g --global --global=true --location=global", inert: "-v --version",
	},
	{
		programs: "pnpm", name: npmName,
		adds:   "add install i recursive/add recursive/install",
		others: "ci install-test it remove rm uninstall un update up upgrade dedupe prune fetch import",
		valued: nodeValued + `-F --filter --filter-prod -C --dir --reporter --store-dir --virtual-store-dir --modules-dir
			--lockfile-dir --global-dir --allow-build --save-catalog-name --node-linker --child-concurrency --package-import-method`,
		global: "-g --global", inert: "-v --version",
	},
	{
		programs: "yarn yarnpkg", name: npmName, bareInstalls: true,
		adds: "add workspace/*/add", tools: "global/add",
		others: "install ci remove up upgrade upgrade-interactive dedupe workspaces/focus workspace/*/remove workspace/*/install workspace/*/upgrade",
		valued: nodeValued + "--mode --network-timeout --modules-folder --cache-folder --mutex --proxy",
		inert:  "-v --version",
	},
	{
		programs: "bun", name: npmName,
		adds: "add a install i", others: "ci remove rm uninstall update",
		valued: nodeValued + "-F --filter -c --config --backend --linker --omit --concurrent-scripts --minimum-release-age",
		global: "-g --global", inert: "--version",
	},
	{
		programs: "pip", name: pythonName, itself: "pip",
		adds: "install", others: "uninstall lock",
		valued: pipValued + `--root --src --platform --implementation --abi --upgrade-strategy --progress-bar --report
			--root-user-action --timeout --default-timeout --retries --proxy --cert --client-cert --log --exists-action
			--use-feature --use-deprecated --global-option --install-option --build-constraint`,
	},
	{
		programs: "pipx", name: pythonName,
		tools: "install inject/*", others: "uninstall upgrade upgrade-all reinstall",
		valued: "-r --requirement -i --index-url --python --pip-args --suffix --preinstall",
	},
	{
		programs: "uv", name: pythonName, itself: "pip",
		adds: "add pip/install", tools: "tool/install",
		others: "remove sync lock pip/sync pip/uninstall pip/compile",
		valued: pipValued + `--requirements --constraints --overrides --override -b --build-constraints --optional --extra
			-p --index --default-index --index-strategy --project --directory --package --script --rev --tag --branch
			-m --marker --bounds -P --upgrade-package --reinstall-package --refresh-package --resolution --prerelease
			--exclude-newer --link-mode --config-file --color --python-platform --torch-backend --with --from`,
	},
	{
		programs: "poetry", name: pythonName,
		adds: "add", tools: "self/add", others: "install remove update lock sync",
		valued: "-G --group -E --extras -C --directory -P --project --python --platform --source --markers --with --without --only",
	},
	{
		programs: "pdm", name: pythonName,
		adds: "add", tools: "self/add", others: "install remove update lock sync",
		valued: "-G --group -e --editable -p --project -L --lockfile -c --config -k --skip --venv --override",
		global: "-g --global",
	},
	{
		programs: "pipenv", name: pythonName,
		adds: "install", others: "uninstall update upgrade lock sync clean",
		valued: "-r --requirements -e --editable -i --index --python --categories --pypi-mirror --extra-pip-args",
	},
	{
		programs: "rye", name: pythonName,
		adds: "add", tools: "install tools/install", others: "remove sync lock",
		valued: "--git --url --path --tag --rev --branch --features --optional --pin --pyproject -p --python",
	},
	{
		programs: "conda mamba micromamba", name: pythonName, itself: "python pip",
		adds: "install create", others: "remove uninstall update upgrade env/create env/update",
		valued: "-n --name -p --prefix -c --channel -f --file -r --root-prefix --solver --revision --clone --repodata-fn",
		inert:  "-d",
	},
	{
		programs: "go", name: goName, unbundled: true,
		adds: "get", tools: "install", others: "mod/tidy mod/download mod/vendor mod/edit work/sync",
		valued: "-C -tags -ldflags -gcflags -mod -modfile -p", inert: "-n",
	},
	{
		programs: "cargo", name: crateName,
		adds: "add", tools: "install binstall", others: "remove rm update upgrade fetch vendor generate-lockfile",
		valued: `-F --features -p --package --rename --manifest-path --lockfile-path --path --git --branch --tag --rev
			--registry --index --target --target-dir --version --vers --root --bin --example --profile -j --jobs --color --config -C -Z`,
		inert: "-n --list",
	},
}
