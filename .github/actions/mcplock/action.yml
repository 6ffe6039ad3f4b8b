name: mcplock
description: >-
  Check MCP tool definitions against the lock: offline and under the base branch's policy on a pull request,
  live on the default branch.

inputs:
  lock:
    description: The lockfile, from the repository's root.
    default: mcplock.yaml
  policy:
    description: The policy, if it is not beside the lock. On a pull request it is read from the base branch.
    default: ""
  configs:
    description: Client configs to read instead of searching, one on each line.
    default: ""
  skip:
    description: Servers to leave out of the live check, one on each line.
    default: ""
  offline:
    description: '"true" starts no server on the default branch either.'
    default: "false"
  timeout:
    description: Seconds that one server may take in the live check.
    default: "120"
  waive:
    description: '"true" passes a weaker policy, a moved lock, or the removal of a server with denials.'
    default: "false"
  python:
    description: A Python, 3.11 or later.
    default: python3

outputs:
  exit-code:
    description: 0 all approved, 1 drift or something unapproved, 2 could not check.
    value: ${{ steps.check.outputs.exit-code }}
  sarif:
    description: The path of the SARIF file.
    value: ${{ steps.check.outputs.sarif }}

# Inputs travel in the environment, never in a script. Python's -I keeps the workspace off the import path.
runs:
  using: composite
  steps:
    - name: Install mcplock from this action's own checkout
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        MCPLOCK_PYTHON: ${{ inputs.python }}
      run: |
        "$MCPLOCK_PYTHON" -I -m venv "$RUNNER_TEMP/mcplock-venv"
        "$RUNNER_TEMP/mcplock-venv/bin/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH/../../.."
    - name: Check
      id: check
      shell: bash
      working-directory: ${{ github.workspace }}
      env:
        MCPLOCK_INPUT_LOCK: ${{ inputs.lock }}
        MCPLOCK_INPUT_POLICY: ${{ inputs.policy }}
        MCPLOCK_INPUT_CONFIGS: ${{ inputs.configs }}
        MCPLOCK_INPUT_SKIP: ${{ inputs.skip }}
        MCPLOCK_INPUT_OFFLINE: ${{ inputs.offline }}
        MCPLOCK_INPUT_TIMEOUT: ${{ inputs.timeout }}
        MCPLOCK_INPUT_WAIVE: ${{ inputs.waive }}
      run: |
        "$RUNNER_TEMP/mcplock-venv/bin/python" -I "$GITHUB_ACTION_PATH/check.py"
