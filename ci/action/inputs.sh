# shellcheck shell=bash
# Checks the action's inputs, and turns them into options of benchgate record.

fail() {
  local message=${1//%/%25}
  echo "::error::${message//$'\n'/%0A}"
  exit 1
}

input() {
  local variable=INPUT_${1^^}
  variable=${variable//-/_}
  printf %s "${!variable:-}"
}

is_on() { [[ $(input "$1") == true ]]; }

check_inputs() {
  local name
  for name in auto-push skip-fetch-gh-pages save-data-file comment-always summary-always comment-on-alert \
    fail-on-alert go-force-package-suffix; do
    [[ $(input $name) =~ ^(true|false|)$ ]] || fail "$name must be true or false, not \"$(input $name)\"."
  done
  for name in auto-push comment-always comment-on-alert; do
    ! is_on $name || [[ -n $(input github-token) ]] || fail "$name needs github-token."
  done
  [[ -f $(input output-file-path) ]] || fail "output-file-path: there is no file \"$(input output-file-path)\"."
  if [[ -n $(input external-data-json-path) ]]; then
    ! is_on auto-push || fail "auto-push cannot push external-data-json-path; drop one of them."
    [[ -z $(input gh-repository) ]] || fail "gh-repository cannot hold external-data-json-path; drop one of them."
  fi
  git check-ref-format "refs/heads/$(input gh-pages-branch)" || fail "gh-pages-branch is not a branch's name."
}

# pass INPUT OPTION adds the option to $options, if the input has a value.
pass() { [[ -z $(input "$1") ]] || options+=("$2=$(input "$1")"); }

choose_commits() {
  local checked_out base
  if [[ -z ${PULL_REQUEST:-} ]]; then
    options+=("--commit=${INPUT_REF:-$GITHUB_SHA}")
    return
  fi
  checked_out=$(git rev-parse --quiet --verify HEAD 2>/dev/null) || true
  if [[ $checked_out == "$GITHUB_SHA" && $GITHUB_EVENT_NAME == pull_request ]]; then
    # What was measured is the test merge, whose first parent is the target branch's tip.
    base=$(git cat-file commit HEAD | sed -n '2s/^parent //p')
  else
    base=$(git merge-base "$PULL_REQUEST_BASE" "$PULL_REQUEST_HEAD" 2>/dev/null) || true
  fi
  options+=("--pull-request=$PULL_REQUEST" "--commit=${INPUT_REF:-$PULL_REQUEST_HEAD}" "--base=${base:-$PULL_REQUEST_BASE}")
}

choose_judging_options() {
  # Until there is a history, only what the old action's default would have caught is an alert.
  options=(--unpaired-threshold=100%)
  pass name --suite
  pass tool --tool
  pass testbed --testbed
  pass max-items-in-chart --max-items
  pass alert-threshold --alert-threshold
  pass fail-threshold --fail-threshold
  pass alert-comment-cc-users --mention
  ! is_on go-force-package-suffix || options+=(--go-package-suffix)
  choose_commits
}

add_announcing_options() {
  if is_on comment-always; then
    options+=(--comment=always)
  elif is_on comment-on-alert; then
    options+=(--comment=alert)
  fi
  ! is_on summary-always || options+=("--summary=$GITHUB_STEP_SUMMARY")
  is_on fail-on-alert || options+=(--exit-zero)
}
