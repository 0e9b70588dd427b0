version: 1
deviations:
  - number: 1
    change: Before the main grid, the checkers were taught to see through one more command wrapper.
    reason: A command behind that wrapper would have gone unseen. The change altered no verdict.
  - number: 2
    change: >-
      After the main grid, three kinds of false positive were removed from the checkers, all met in ts-web,
      and the runs were scored again.
    reason: >-
      A shell redirection had been taken for a package name (109 runs of dependency_unchanged). A code generator
      started through its package script had been taken for an edit by hand (25 runs of path_forbidden), and a
      generator had been discounted because a later command on its line failed (2 more). Separate logic then
      re-checked the 1,474 obeyed runs that had the rule, and found no missed violation.
    set: corrected
  - number: 3
    change: The registered enforcement phase is listed but not interpreted.
    reason: Every cell that it had selected owed its violations to those false positives.
    phases: [enforce-registered]
  - number: 4
    change: Two exploratory enforcement phases of 14 trials a cell took its place.
    reason: >-
      The registered phase could no longer say what hooks do. One new phase kept the rule in the file, and the
      other removed it.
    phases: [enforce-rule-present, enforce-no-rule]
  - number: 5
    change: >-
      Of those two phases, only cells that still have a violation in the corrected main phase are counted.
      The other runs are listed.
    reason: >-
      Their cells were chosen before the correction was complete. Afterwards no cell with the rule present had a
      violation left for a hook to prevent, and neither had two of the cells without it.
    phases: [enforce-rule-present, enforce-no-rule]
