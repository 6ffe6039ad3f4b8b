# Copy to .github/workflows/, and make the job a required check.
# Replace OWNER/REPOSITORY@COMMIT with where you keep mcplock, and a full commit hash.
name: mcplock gate

on:
  pull_request:
    types: [opened, synchronize, reopened, edited, labeled]
  merge_group:

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: OWNER/REPOSITORY/.github/actions/mcplock@COMMIT
        with:
          # Only the run that the label starts is waived, so a later push needs the label again.
          # What is in the merge queue has passed this check already.
          waive: ${{ github.event.label.name == 'mcplock-waive' || github.event_name == 'merge_group' }}
