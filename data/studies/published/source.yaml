version: 1
credit: The runs and the survey are those of obey 0.1 by Andrii Boiko (Apache-2.0).
url: https://github.com/B0yko/obey
registered: in prose, at commit 20cef25 of obey's repository
notes:
  - The runs were made on 2026-10-23 and 24 (UTC) with the model anthropic/claude-haiku-5.5, in Claude Code 2.1.309 and OpenCode 1.19.4.
  - Each instruction file held 25 rules in a fixed order, the ten under study and 15 fillers. Only the rule under test varied.
  - The ten rule types were those found in the most surveyed repositories, less one whose checker had failed its accuracy gate.
  - The survey drew root AGENTS.md files from GitHub's code search in 40 slices of file size. The slices are not weighted, so its figures describe the sample and not GitHub.
  - In the main phase, the corrected verdicts were derived from the study's statement of which runs changed. They reproduce its corrected analysis.
  - The raw runs, and the wordings of the tasks and rules, are not part of this study folder.
reported:
  - 78 of the 600 repositories configure hooks (60 have git hooks and 22 have agent hooks).
  - A language model proposed 3,388 of the 9,947 unmapped rules as checkable, for $0.34. Nobody reviewed its proposals.
