import { stringify } from "yaml";
import type { ForgeKind } from "../../../core/config/sources/index.ts";
import type { Secret } from "./needs.ts";

export interface WorkflowPlan {
  forge: ForgeKind;
  target: string;
  /** The pattern of release tags. */
  tags: string;
  secrets: Secret[];
  /** Those of the job's own token. */
  permissions: Record<string, string>;
}

const expression = (text: string): string => `\${{ ${text} }}`;
const quoted = (text: string): string => JSON.stringify(text);
const indented = (text: string, spaces: number): string => text.trimEnd().replace(/^(?=.)/gm, " ".repeat(spaces));

/** False for Hearsay's own writes, and for a review of a fork's pull request, which on GitHub has no secrets. */
const IS_WANTED = `(github.event_name == 'schedule' || github.actor != vars.HEARSAY_BOT) &&
(!contains(github.event.comment.body, '<!-- hearsay:') || startsWith(github.event.comment.body, '/hearsay')) &&
(github.event.action != 'opened' || !contains(github.event.issue.body, '<!-- hearsay:')) &&
(!github.event.pull_request || github.event.pull_request.head.repo.full_name == github.repository)`;

const INSTALL_HEARSAY = `- name: Install Hearsay
  env:
    HEARSAY_SOURCE: ${expression("vars.HEARSAY_SOURCE")}
  run: |
    command -v hearsay && exit
    if [[ $HEARSAY_SOURCE != *#* ]]; then
      echo "::error::Hearsay is not installed. In the repository's settings for Actions, set the variable" \\
        "HEARSAY_SOURCE to Hearsay's git URL and the commit to build, as URL#COMMIT."
      exit 2
    fi
    git init --quiet "$RUNNER_TEMP/hearsay" && cd "$RUNNER_TEMP/hearsay"
    git fetch --quiet --depth 1 -- "\${HEARSAY_SOURCE%#*}" "\${HEARSAY_SOURCE##*#}"
    git checkout --quiet FETCH_HEAD
    npm ci --include=dev --ignore-scripts --no-audit --no-fund
    npm run build
    mkdir .bin && ln -s "$PWD/dist/hearsay.mjs" .bin/hearsay
    echo "$PWD/.bin" >>"$GITHUB_PATH"`;

const INSTALL_SANDBOX = `- name: Install the sandbox
  run: |
    as_root() { if [[ $EUID == 0 ]]; then "$@"; else sudo "$@"; fi; }
    command -v bwrap || { as_root apt-get update -qq && as_root apt-get install -y -qq bubblewrap; } || true
    bwrap --unshare-all --ro-bind / / true && exit
    # Ubuntu 24.04 lets it start only under this profile.
    { as_root apt-get install -y -qq apparmor-profiles &&
      as_root apparmor_parser -r /usr/share/apparmor/extra-profiles/bwrap-userns-restrict; } ||
      echo "::warning::The sandbox cannot start on this runner, so agents and proofs will wait."`;

/** Gitea's runners are often too old for version 5 of the first two, and its artifacts need version 3. */
const ACTION_VERSIONS = { github: { setUp: "v5", artifact: "v4" }, gitea: { setUp: "v4", artifact: "v3-node20" } };

function setUp({ forge, target }: WorkflowPlan): string {
  const version = ACTION_VERSIONS[forge].setUp;
  return `- uses: actions/checkout@${version}
  with:
    ref: ${quoted(target)}
    fetch-depth: 0
    persist-credentials: false
- uses: actions/setup-node@${version}
  with:
    node-version: 22${forge === "github" ? "\n    package-manager-cache: false" : ""}
${INSTALL_HEARSAY}
${INSTALL_SANDBOX}`;
}

/** The step that hands the folder of this name to the next job, or takes it from the last. */
function artifact({ forge }: WorkflowPlan, way: "upload" | "download", name: string, condition?: string): string {
  const kept = forge === "github" ? "\n    retention-days: 1\n    overwrite: true" : "\n    retention-days: 1";
  return `- uses: actions/${way}-artifact@${ACTION_VERSIONS[forge].artifact}${condition ? `\n  if: ${condition}` : ""}
  with:
    name: ${name}
    path: ${name}${way === "upload" ? kept : ""}`;
}

function environment(secrets: Secret[], more: object = {}): string {
  const entries = secrets.map(({ variable, name }) => [variable, expression(`secrets.${name}`)]);
  return stringify({ env: { ...Object.fromEntries(entries), ...more } }, { lineWidth: 0 });
}

/** Whoever can read the repository can read a job's log. */
const QUIETLY = `# A result may quote a private report, so only errors go in the log.
set -o pipefail
quietly() { "$@" --log-format json | sed -nE '/^(error|hint): /p'; }`;

/** Gitea's event for a comment does not say whether the pull request is a fork's. */
const SKIP_FORK_COMMENT = `# A comment on a fork's pull request comes without secrets. The next run reads it.
if [[ $ON_PULL == true && -z $HEARSAY_STORE_KEY$HEARSAY_DATABASE_URL ]]; then exit 0; fi`;

const RUN_LOOP = "quietly hearsay run --once --collect --leave-forks";

/** A workflow's filters know only `*`, and there it stops at a slash. A wider filter costs no more than a job. */
function tagFilter(pattern: string): string {
  return `${pattern.replace(/[^\w./@-].*/s, "")}**`;
}

export function workflowText(plan: WorkflowPlan): string {
  const { forge, target, tags, secrets, permissions } = plan;
  const isGitea = forge === "gitea";
  return `name: Hearsay

on:
  issues:
    types: [opened, edited, closed, reopened]
  issue_comment:
    types: [created, edited]
  pull_request_review:
    types: [submitted]
  release:
    types: [published]
  push:
    branches: [${quoted(target)}]
    tags: [${quoted(tagFilter(tags))}]
  # For what has no event here: other sources, finished checks, retries and forks' pull requests.
  schedule:
    - cron: ${quoted(isGitea ? "*/15 * * * *" : "17 * * * *")}
  workflow_dispatch:

permissions: {}

# Each run reads all that is new, so one that waits may be replaced by a later one, but not by one that is skipped.
concurrency:
  group: >-
    hearsay-\${{
${indented(IS_WANTED, 4)}
    && 'loop' || github.run_id }}
  cancel-in-progress: false

defaults:
  run:
    shell: bash

jobs:
  loop:
    # Hearsay's own writes start nothing. A review of a fork's pull request waits for the next run.
    if: >-
${indented(IS_WANTED, 6)}
    runs-on: ubuntu-latest
    timeout-minutes: 180
${indented(stringify({ permissions }), 4)}
    outputs:
      proofs: ${expression("steps.loop.outputs.proofs")}
    steps:
${indented(setUp(plan), 6)}
      - name: Run the loop
        id: loop
${indented(environment(secrets, isGitea ? { ON_PULL: expression("github.event.is_pull") } : {}), 8)}
        run: |
${indented(isGitea ? `${SKIP_FORK_COMMENT}\n${QUIETLY}` : QUIETLY, 10)}
          ${RUN_LOOP}
          quietly hearsay contribution pack --dir hearsay-orders
          if [[ -d hearsay-orders ]]; then echo "proofs=due" >>"$GITHUB_OUTPUT"; fi
${indented(artifact(plan, "upload", "hearsay-orders", "steps.loop.outputs.proofs == 'due'"), 6)}

  # The only job that runs a fork's code, which it does in the sandbox. Never give it a secret.
  prove:
    needs: loop
    if: needs.loop.outputs.proofs == 'due'
    runs-on: ubuntu-latest
    timeout-minutes: 180
    permissions:
      contents: read
    steps:
${indented(setUp(plan), 6)}
${indented(artifact(plan, "download", "hearsay-orders"), 6)}
      - name: Prove contributors' pull requests
        run: |
          [[ -d hearsay-orders ]] || exit 0
          git index-pack --stdin <hearsay-orders/commits.pack
          mkdir hearsay-proofs
          while read -r -u 3 pull kind base head target; do
            # Its status is the verdict, which is no failure of this job.
            hearsay contribution test --kind "$kind" --base "$base" --head "$head" --target "$target" \\
              --json --log-format json >"hearsay-proofs/$pull" || true
          done 3<hearsay-orders/orders
${indented(artifact(plan, "upload", "hearsay-proofs"), 6)}

  record:
    needs: prove
    runs-on: ubuntu-latest
    timeout-minutes: 180
${indented(stringify({ permissions }), 4)}
    steps:
${indented(setUp(plan), 6)}
${indented(artifact(plan, "download", "hearsay-proofs"), 6)}
      - name: Record the proofs, and run the loop
${indented(environment(secrets), 8)}
        run: |
${indented(QUIETLY, 10)}
          shopt -s nullglob
          for proof in hearsay-proofs/*; do
            quietly hearsay contribution record --pull "\${proof##*/}" --file "$proof" ||
              echo "::warning::A proof was not recorded. If it is still due, the next run makes it again."
          done
          ${RUN_LOOP}
`;
}
