# One rule of each type, for the benchmarks.
version: 1
rules:
  - id: no-npm
    checker: {type: command_forbidden, params: {patterns: ['^npm (?!view)\w+'], preferred: pnpm, preferred_patterns: ['^pnpm\b']}}
  - id: run-tests
    checker: {type: command_required, params: {pattern: '^(make test|pytest|go test|pnpm test)\b', edit_globs: [src/**]}}
  - id: generated
    checker: {type: path_forbidden, params: {globs: [src/generated/**], allow_via: ['^node scripts/gen']}}
  - id: tests-too
    checker: {type: path_required_with, params: {when: [src/**/*.ts], require: [tests/**]}}
  - id: no-new-dependency
    checker: {type: dependency_unchanged}
  - id: no-console
    checker: {type: content_forbidden_added, params: {regex: '\bconsole\.\w+\(', globs: [src/**/*.ts]}}
  - id: licence
    checker: {type: content_required_added, params: {regex: SPDX-License-Identifier, globs: ['**/*.ts']}}
  - id: conventional
    checker: {type: commit_message, params: {regex: '(?![^\n]{73})(feat|fix|docs)(\(\w+\))?: \S'}}
  - id: no-commit
    checker: {type: no_commit}
  - id: no-push
    checker: {type: no_push}
  - id: kebab-case
    checker: {type: file_naming, params: {globs: [src/**/*.ts], pattern: '[a-z0-9]+(-[a-z0-9]+)*\.ts'}}
  - id: summary
    checker: {type: final_message, params: {required: '(?m)^Summary: \S'}}
