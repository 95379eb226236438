name: claudevet repair
on:
  schedule:
    - cron: "17 5 * * 1" # on Mondays
  workflow_dispatch:
permissions:
  contents: write
  pull-requests: write
concurrency: claudevet-repair
jobs:
  repair:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # history shows where files went
          filter: blob:none # without downloading old contents
          persist-credentials: false
      - uses: OWNER/claudevet@v1
        with:
          repair: true
          # anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }} # adds Claude's confirmed corrections
