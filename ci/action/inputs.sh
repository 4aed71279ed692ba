# shellcheck shell=bash
# Checks the action's inputs, and turns them into options of benchgate record.

# annotate LEVEL MESSAGE
annotate() {
  local message=${2//%/%25}
  echo "::$1::${message//$'\n'/%0A}"
}

fail() {
  annotate error "$1"
  exit 1
}

input() {
  local variable=INPUT_${1^^}
  variable=${variable//-/_}
  local value=${!variable:-}
  if [[ $1 == *-path && ($value == \~ || $value == \~/*) ]]; then value=$HOME${value:1}; fi
  printf %s "$value"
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
  [[ $(input pull-request) =~ ^([1-9][0-9]*)?$ ]] || fail "pull-request must be a number, not \"$(input pull-request)\"."
  git check-ref-format "refs/heads/$(input gh-pages-branch)" || fail "gh-pages-branch is not a branch's name."
}

# pass INPUT OPTION adds the option to $options, if the input has a value.
pass() { [[ -z $(input "$1") ]] || options+=("$2=$(input "$1")"); }

# In a container, the checkout belongs to another user, and git would refuse it. Older versions take this only from a file.
trust_checkout() {
  [[ ! -O . ]] || return 0
  git config --file "$1" include.path "${GIT_CONFIG_GLOBAL:-$HOME/.gitconfig}"
  git config --file "$1" safe.directory '*'
  export GIT_CONFIG_GLOBAL=$1
}

# commit_of REF prints its commit, and fetches it if only origin has it.
commit_of() {
  local depth=()
  git rev-parse --quiet --verify --end-of-options "$1^{commit}" 2>/dev/null && return
  if [[ $1 =~ ^[0-9a-f]{40}$ ]]; then echo "$1" && return; fi
  git rev-parse --quiet --verify --end-of-options "refs/remotes/origin/${1#refs/heads/}^{commit}" 2>/dev/null && return
  [[ $(git rev-parse --is-shallow-repository 2>/dev/null) != true ]] || depth=(--depth=1)
  [[ $1 != *[:*]* ]] && pages=. pages_remote fetch --quiet --no-tags "${depth[@]}" -- origin "$1" 2>/dev/null && git rev-parse 'FETCH_HEAD^{commit}'
}

choose_commits() {
  local checked_out base measured=$GITHUB_SHA ref
  if [[ -n $(input pull-request) && $(input pull-request) != "${PULL_REQUEST:-}" ]]; then
    # The event is about something else, as a repository_dispatch is. Its own commit is the default branch's tip.
    PULL_REQUEST=$(input pull-request) PULL_REQUEST_BASE=$GITHUB_SHA PULL_REQUEST_HEAD=
    ref=refs/pull/$PULL_REQUEST/head
  fi
  ref=${INPUT_REF:-${ref:-}}
  [[ -z ${PULL_REQUEST:-} ]] || measured=$PULL_REQUEST_HEAD
  [[ -z $ref ]] || measured=$(commit_of "$ref") || fail "Neither this checkout nor origin has \"$ref\"."
  options+=("--commit=$measured")
  [[ -n ${PULL_REQUEST:-} ]] || return 0
  checked_out=$(git rev-parse --quiet --verify HEAD 2>/dev/null) || true
  if [[ $checked_out == "$GITHUB_SHA" && $GITHUB_EVENT_NAME == pull_request && -n $PULL_REQUEST_HEAD ]]; then
    # What was measured is the test merge, whose first parent is the target branch's tip.
    base=$(git cat-file commit HEAD | sed -n '2s/^parent //p')
  else
    base=$(git merge-base "$PULL_REQUEST_BASE" "${PULL_REQUEST_HEAD:-$measured}" 2>/dev/null) || true
  fi
  options+=("--pull-request=$PULL_REQUEST" "--base=${base:-$PULL_REQUEST_BASE}")
}

choose_judging_options() {
  # Until there is a history, only what the old action's default would have caught is an alert.
  options=(--unpaired-threshold=100% --any-branch)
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
