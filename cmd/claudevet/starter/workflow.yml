name: claudevet
on: pull_request
permissions:
  contents: read
  pull-requests: write
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # history shows where files went
          filter: blob:none # without downloading old contents
      - uses: OWNER/claudevet@v1
