# Copy to .github/workflows/. It starts the approved servers, so it runs on merged code alone.
# Replace OWNER/REPOSITORY@COMMIT with where you keep mcplock, and a full commit hash.
name: mcplock live

on:
  push:
    branches: [main]
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read
  security-events: write

jobs:
  verify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - id: mcplock
        uses: OWNER/REPOSITORY/.github/actions/mcplock@COMMIT
        env:
          # One line for each ${VARIABLE} in the servers' configs.
          TICKETS_TOKEN: ${{ secrets.TICKETS_TOKEN }}
      - if: ${{ !cancelled() && steps.mcplock.outputs.sarif != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ steps.mcplock.outputs.sarif }}
