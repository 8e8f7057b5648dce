- id: muse-l0-check
  name: muse l0 check
  description: Stop a commit whose L0 status line is stale, missing or too long.
  entry: muse-memory l0 check --staged
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
