# In place of mcplock-pull-request.yml, where a pull request must not be able to edit its own check:
# GitHub does not take this workflow from the pull request. Add no step that runs anything in the checkout.
# Replace OWNER/REPOSITORY@COMMIT with where you keep mcplock, and a full commit hash.
name: mcplock gate

on:
  pull_request_target:
    types: [opened, synchronize, reopened, edited, labeled]

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false
      - uses: OWNER/REPOSITORY/.github/actions/mcplock@COMMIT
        with:
          waive: ${{ github.event.label.name == 'mcplock-waive' }}
