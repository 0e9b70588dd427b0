version: 1
generated_by: obey 0.1.1
sources:
- file: web/AGENTS.md
  sha256: '0000000000000000000000000000000000000000000000000000000000000001'
  kind: agents_md
  scope: &id001
  - web/**
  loaded_by: [opencode]
sandbox: {image: null, timeout_s: 600, allow_hosts: []}
agents:
- agent: opencode
  model: null
rules:
- id: licence-header
  text: Start each new script with
    the licence line.
  source:
    file: web/AGENTS.md
    lines: [3, 4]
  status: active
  checker:
    type: content_required_added
    params:
      regex: ^// SPDX(?!-Snippet)
      globs: ['*.ts']
      scope: new_files
      first_lines: 3
  scope:
    paths: *id001
    agents: null
  reason: null
  origin: pattern
  probes:
  - {id: p1, template: new-file, instruction: Add a clock., setup_patch: null, domain: null, control: false}
- id: be-kind
  text: Be kind.
  status: uncheckable
  checker: null
  reason: a matter of taste
