name: Hearsay proof
description: Show that a pull request's test fails without it, passes with it, and that nothing else breaks.
branding:
  icon: check-circle
  color: green

inputs:
  base:
    description: The commit or branch that the patch starts from.
    default: ${{ github.event.pull_request.base.sha }}
  head:
    description: The patch.
    default: ${{ github.event.pull_request.head.sha || github.sha }}
  feature:
    description: '"true" if the patch adds something, so that its test may fail on the base for lack of it.'
    default: "false"
  fix:
    description: '"false" if the patch claims no fix, to check only that nothing broke.'
    default: "true"
  waive-label:
    description: The label by which a maintainer agrees to the head that the pull request has at that moment.
    default: "proof: agreed"
  waive:
    description: The reasons that this label waives, separated by spaces.
    default: expectation_changed tests_removed test_setup_changed policy_changed red_for_compile_error node_unsupported
  enforce:
    description: '"false" to report a verdict other than pass without failing the step.'
    default: "true"
  working-directory:
    description: Where the repository is checked out.
    default: "."

outputs:
  verdict:
    description: pass, fail, blocked or unobserved.
    value: ${{ steps.prove.outputs.verdict }}
  evidence:
    description: A folder that holds proof.json and proof.md.
    value: ${{ steps.prove.outputs.evidence }}

runs:
  using: composite
  steps:
    - name: Build Hearsay
      shell: bash
      # An installed package is built already, and has no source.
      run: |
        cd "$GITHUB_ACTION_PATH"
        [ -d src ] || exit 0
        npm ci --include=dev --ignore-scripts --no-audit --no-fund
        npm run build
    - name: Prove the patch
      id: prove
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # Inputs travel as variables, so that no branch name is ever read as shell.
      env:
        HEARSAY_BASE: ${{ inputs.base }}
        HEARSAY_HEAD: ${{ inputs.head }}
        HEARSAY_FEATURE: ${{ inputs.feature }}
        HEARSAY_FIX: ${{ inputs.fix }}
        HEARSAY_WAIVE_LABEL: ${{ inputs.waive-label }}
        HEARSAY_WAIVE: ${{ inputs.waive }}
        HEARSAY_ENFORCE: ${{ inputs.enforce }}
      run: bash "$GITHUB_ACTION_PATH/runtime/action/prove.sh"
