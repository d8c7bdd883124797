#!/usr/bin/env bash
# The step of action.yml that proves a patch.
set -euo pipefail

refuse() {
  echo "::error::$1"
  exit 2
}

# Prints the commit that a revision names, and fetches it first if the checkout lacks it.
commit_of() {
  git rev-parse --quiet --verify --end-of-options "$1^{commit}" && return
  # With a colon it would be a refspec, which writes to a branch.
  [[ $1 != *:* ]] && git fetch --quiet --no-tags --end-of-options origin "$1" && git rev-parse "FETCH_HEAD^{commit}"
}

[[ -n $HEARSAY_BASE ]] || refuse "This is not a pull request, so set the input base."
for switch in "$HEARSAY_FEATURE" "$HEARSAY_FIX" "$HEARSAY_ENFORCE"; do
  [[ $switch == true || $switch == false ]] || refuse "The inputs feature, fix and enforce are true or false."
done

cure="Check out with fetch-depth: 0."
base=$(commit_of "$HEARSAY_BASE") || refuse "The base cannot be found or fetched. $cure"
head=$(commit_of "$HEARSAY_HEAD") || refuse "The head cannot be found or fetched. $cure"
# A shallow history can lack the merge base, or show an older one in its place.
if [[ $(git rev-parse --is-shallow-repository) == true ]]; then
  git fetch --quiet --no-tags --unshallow origin "$base" "$head" || refuse "The history cannot be fetched. $cure"
fi

evidence=$(mktemp -d "$RUNNER_TEMP/hearsay-proof.XXXXXX")
flags=(--base "$base" --head "$head" --markdown "$evidence/proof.md" --json)
[[ $HEARSAY_FEATURE == false ]] || flags+=(--feature)
[[ $HEARSAY_FIX == true ]] || flags+=(--no-fix)

login=$(node "$GITHUB_ACTION_PATH/runtime/action/agreed-by.mjs" "$head")
read -ra codes <<<"$HEARSAY_WAIVE"
if [[ -n $login && ${#codes[@]} -gt 0 ]]; then
  flags+=("${codes[@]/#/--waive=}" --reason "$login set the label on ${head:0:8}.")
  # So that `owners` in hearsay.yaml decides whether this person may.
  export GIT_AUTHOR_NAME=$login GIT_AUTHOR_EMAIL=$login@users.noreply.github.com
fi

# Nothing that is printed from here on may act as a workflow command. Nor are tests told of the step's own files.
resume=$(node -p "crypto.randomUUID()")
echo "::stop-commands::$resume"
status=0
env -u GITHUB_OUTPUT -u GITHUB_ENV -u GITHUB_PATH -u GITHUB_STATE -u GITHUB_STEP_SUMMARY \
  node "$GITHUB_ACTION_PATH/dist/hearsay.mjs" prove "${flags[@]}" 2>&1 >"$evidence/proof.json" || status=$?
if [[ -f $evidence/proof.md ]]; then tee -a "$GITHUB_STEP_SUMMARY" <"$evidence/proof.md"; else cat "$evidence/proof.json"; fi
echo "::$resume::"
[[ -f $evidence/proof.md ]] || refuse "Hearsay reached no verdict."

# The evidence names a command by which an owner agrees, but only the label can turn this check green.
waives_all="require(process.argv[1]).reasons.every(({ code }) => process.env.HEARSAY_WAIVE.split(/\\s+/).includes(code))"
if [[ $status != 0 && $(node -p "$waives_all" "$evidence/proof.json") == true ]]; then
  printf '\n%s\n' "To agree to this head, set the label \`$HEARSAY_WAIVE_LABEL\` on the pull request." >>"$GITHUB_STEP_SUMMARY"
fi

{
  echo "verdict=$(node -p "require(process.argv[1]).verdict" "$evidence/proof.json")"
  echo "evidence=$evidence"
} >>"$GITHUB_OUTPUT"
[[ $HEARSAY_ENFORCE == false ]] || exit "$status"
