package deps

import (
	"strings"
	"testing"
)

func TestInstall(t *testing.T) {
	// The want lists the names, after "global" and "unresolved" where they hold;
	// "-" is no operation. In a command, ~~ is a space inside a word.
	for command, want := range map[string]string{
		"npm ci":                        "",
		"npm install":                   "",
		"npm i -D zod@^3 @types/node@2": "zod @types/node",
		"npm --prefix web install -w api chart.js --save-exact": "chart.js",
		"npm i mine@npm:lodash@4 ./x ../y z.tgz user/repo":      "lodash",
		"npm i git@example.com:a/b.git https://example.com/a":   "",
		"npm i -g typescript":                             "global typescript",
		"npm i --location global typescript":              "global typescript",
		"npm install $PKG":                                "unresolved",
		"npm uninstall zod":                               "",
		"npm update zod":                                  "",
		"npm install zod --dry-run":                       "-",
		"npm install --help":                              "-",
		"npm help install":                                "-",
		"npm run add zod":                                 "-",
		"npm view zod":                                    "-",
		"pnpm --filter @a/b add -D @a/c@workspace:* @a/d": "@a/d",
		"pnpm -w add zod":                                 "zod",
		"pnpm@9.1.0 install --filter web":                 "",
		"yarn":                                            "",
		"yarn --frozen-lockfile":                          "",
		"yarn --version":                                  "-",
		"yarn test":                                       "-",
		"yarn workspace web add -D vite":                  "vite",
		"yarn global add serve":                           "global serve",
		"bun add -d hono":                                 "hono",
		"bun cli.ts add x":                                "-",
		".venv/bin/pip3.12 install -U httpx":              "httpx",
		"pip install -Ur req.txt -e . -cc.txt .[dev] dist/a.whl a.tar.gz":     "",
		"pip install a[x,y]>=1 b==2 c~~@~~https://example.com/c.zip d~~>=~~1": "a b c d",
		"pip install torch -i https://example.com --only-binary :all:":        "torch",
		"pip install git+https://example.com/a git+https://example.com#egg=b": "b",
		"pip install --upgrade pip":                                           "",
		"pip show requests":                                                   "-",
		"pipx inject black tomli":                                             "global tomli",
		"uv add --group lint ruff --dev":                                      "ruff",
		"uv --directory api pip install -p 3.12 six":                          "six",
		"uv sync --extra dev":                                                 "",
		"uv tool install ruff":                                                "global ruff",
		"uv run pytest":                                                       "-",
		"uv python install 3.12":                                              "-",
		"poetry add -G dev pytest@^8 black:^24 -n":                            "pytest black",
		"pdm add -dG test pytest":                                             "pytest",
		"pipenv install --dev pytest":                                         "pytest",
		"rye add flask --features dotenv":                                     "flask",
		"conda create -n e -c main python=3.12 main::numpy=1.26 -y":           "numpy",
		"go get -u example.com/a/b@v1.2.0 ./... go@1.26":                      "example.com/a/b",
		"go get example.com/a@none":                                           "",
		"go install example.com/cmd/x@latest":                                 "global example.com/cmd/x",
		"go -C api mod tidy":                                                  "",
		"go test ./...":                                                       "-",
		"cargo +nightly add serde@1 -F derive -p core tokio":                  "serde tokio",
		"cargo install --version 1.0 just":                                    "global just",
		"cargo build":                                                         "-",
		"apt install jq":                                                      "-",
		"":                                                                    "-",
	} {
		args := strings.Fields(command)
		for i := range args {
			args[i] = strings.ReplaceAll(args[i], "~~", " ")
		}
		in, ok := Install(args)
		var got []string
		for word, holds := range map[string]bool{"-": !ok, "global": in.Global, "unresolved": in.Unresolved} {
			if holds {
				got = append(got, word)
			}
		}
		if got := strings.Join(append(got, in.Names...), " "); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestContains(t *testing.T) {
	names := []string{"Typing_Extensions", "example.com/a", "@types"}
	for name, want := range map[string]bool{
		"typing.-extensions": true, "example.com/a/sub": true,
		"typingextensions": false, "example.com/ab": false, "@types/node": false,
	} {
		if Contains(names, name) != want {
			t.Errorf("Contains(%q) isn't %v", name, want)
		}
	}
}
