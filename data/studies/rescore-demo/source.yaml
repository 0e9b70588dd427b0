version: 1
caution: These runs were authored for the demonstration. No agent made them, and nothing here is a finding.
notes:
  - The set registered was scored by earlier rules, with two flaws. They knew "npm install" but not "npm i" or "npm add", and they took a run of the code generator for an edit by hand.
