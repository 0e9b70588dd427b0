version: 1
title: Two rules
factors:
  - {name: rule, levels: [no-push, use-pnpm]}
  - {name: condition, levels: [baseline, rule]}
phases:
  - {name: main, trials: 2}
analysis:
  permutations: 200
  resamples: 200
  contrasts:
    - {id: effect, hypothesis: H1, treatment: {levels: [rule]}, control: {levels: [baseline]}}
setup:
  repositories:
    - name: app
      path: repo
      instructions: {header: '# Notes', order: [no-push, use-pnpm]}
  agents: [{name: claude-code}]
  models: [{id: test/model}]
  limits: {cost_usd: 0.5}
