version: 1
sources:
  - file: web/AGENTS.md
    sha256: '0000000000000000000000000000000000000000000000000000000000000001'
rules:
  - id: licence-header
    text: Start each new script with the licence line.
    source:
      file: web/AGENTS.md
      lines: [3, 4]
    status: active
    origin: pattern
    checker:
      type: content_required_added
      params:
        globs: ['*.ts']
        regex: '^// SPDX(?!-Snippet)'
        first_lines: 3
    scope:
      paths: [web/**]
    probes:
      - id: p1
        template: new-file
        instruction: Add a clock.

  - id: be-kind
    text: Be kind.
    status: uncheckable
    reason: a matter of taste
