version: 1
title: A demonstration of rescoring
question: What happens to a study's verdicts and conclusions when a flawed rule is mended?
factors:
  - {name: rule, levels: [use-pnpm, generated-types, no-push]}
  - {name: condition, levels: [baseline, stated]}
phases:
  - {name: main, trials: 4}
analysis:
  sets: [registered]
  contrasts:
    - id: rule-vs-none
      treatment: {label: with the rule, levels: [stated]}
      control: {label: without the rule, levels: [baseline]}
