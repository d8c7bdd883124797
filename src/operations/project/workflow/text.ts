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

/** False for Hearsay's own writes, and for an event on a fork's pull request, which comes without secrets. */
const IS_WANTED = `(github.event_name == 'schedule' || github.actor != vars.HEARSAY_BOT) &&
(!contains(github.event.comment.body, '<!-- hearsay:') || startsWith(github.event.comment.body, '/hearsay')) &&
(github.event.action != 'opened' || !contains(github.event.issue.body, '<!-- hearsay:')) &&
(!github.event.pull_request || github.event.pull_request.head.repo.full_name == github.repository)`;

const INSTALL_HEARSAY = `- name: Install Hearsay
  env:
    HEARSAY_SOURCE: ${expression("vars.HEARSAY_SOURCE")}
  run: |
    command -v hearsay && exit
    [[ $HEARSAY_SOURCE == *#* ]] || { echo "::error::Set the variable HEARSAY_SOURCE to GIT_URL#COMMIT."; exit 2; }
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
    command -v bwrap || { as_root apt-get update -qq && as_root apt-get install -y -qq bubblewrap; }
    bwrap --unshare-all --ro-bind / / true && exit
    # Ubuntu 24.04 lets it start only under this profile.
    { as_root apt-get install -y -qq apparmor-profiles &&
      as_root apparmor_parser -r /usr/share/apparmor/extra-profiles/bwrap-userns-restrict; } ||
      echo "::warning::The sandbox cannot start on this runner, so agents and proofs will wait."`;

function setUp({ forge, target }: WorkflowPlan): string {
  // Version 5 of both actions needs a newer runner than many Gitea sites have.
  const [version, noCache] = forge === "github" ? ["v5", "\n    package-manager-cache: false"] : ["v4", ""];
  return `- uses: actions/checkout@${version}
  with:
    ref: ${quoted(target)}
    fetch-depth: 0
    persist-credentials: false
- uses: actions/setup-node@${version}
  with:
    node-version: 22${noCache}
${INSTALL_HEARSAY}`;
}

function environment(secrets: Secret[]): string {
  const entries = secrets.map(({ variable, name }) => [variable, expression(`secrets.${name}`)]);
  return stringify({ env: Object.fromEntries(entries) }, { lineWidth: 0 });
}

/** Whoever can read the repository can read a job's log, and a command's result may quote a private report. */
function quietly(command: string): string {
  return `result=$(${command} --log-format json) ||
  { status=$?; grep -E '^(error|hint): ' <<<"$result"; exit "$status"; }`;
}

/** A workflow's filters know only `*`, and there it stops at a slash. A wider filter costs no more than a job. */
function tagFilter(pattern: string): string {
  return `${pattern.replace(/[^\w./@-].*/s, "")}**`;
}

export function workflowText(plan: WorkflowPlan): string {
  const { forge, target, tags, secrets, permissions } = plan;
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
    - cron: ${quoted(forge === "github" ? "17 * * * *" : "*/15 * * * *")}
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
    # Hearsay's own writes start nothing. An event on a fork's pull request has no secrets, and waits for the schedule.
    if: >-
${indented(IS_WANTED, 6)}
    runs-on: ubuntu-latest
    timeout-minutes: 180
${indented(stringify({ permissions }), 4)}
    steps:
${indented(setUp(plan), 6)}
${indented(INSTALL_SANDBOX, 6)}
      - name: Run the loop
${indented(environment(secrets), 8)}
        # Its result is left out of the log, since it may quote a private report.
        run: |
${indented(quietly("hearsay run --once --collect"), 10)}
`;
}
