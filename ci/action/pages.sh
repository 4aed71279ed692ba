# shellcheck shell=bash
# Reads and writes data.js on its branch. Only git's plumbing is used, so the working tree is never touched.

# Sets $branch, $data_path, and $pages, the local repository.
open_pages() {
  branch=refs/heads/$(input gh-pages-branch)
  data_path=$(realpath --canonicalize-missing --no-symlinks --relative-to=. -- "$(input benchmark-data-dir-path)/data.js")
  [[ $data_path != ../* ]] || fail "benchmark-data-dir-path must lie inside the repository."
  pages=.
  local other
  other=$(input gh-repository)
  if [[ -n $other ]]; then
    [[ $other == /* || $other == *://* ]] || other=https://$other
    pages=benchmark-data-repository
    [[ -d $pages ]] || { git init --quiet $pages && git -C $pages remote add -- origin "$other"; }
  elif ! git rev-parse --git-dir >/dev/null 2>&1; then
    fail "This is not a git repository. Add a checkout step, or use external-data-json-path."
  fi
}

pages_git() { git -C "$pages" "$@"; }

# The token goes only to the forge, in place of any that the checkout step left behind.
pages_remote() (
  if [[ -n $(input github-token) ]]; then
    local key="http.$GITHUB_SERVER_URL/.extraheader" secret
    secret=$(printf 'x-access-token:%s' "$(input github-token)" | base64 --wrap=0)
    export GIT_CONFIG_COUNT=2 GIT_CONFIG_KEY_0=$key GIT_CONFIG_VALUE_0='' GIT_CONFIG_KEY_1=$key
    export GIT_CONFIG_VALUE_1="Authorization: Basic $secret"
  fi
  GIT_TERMINAL_PROMPT=0 pages_git "$@"
)

# Sets $tip to the remote branch's latest commit, or to nothing if there is no such branch.
fetch_tip() {
  local depth=()
  tip=$(pages_remote ls-remote origin "$branch") || fail "Cannot read the repository that holds the history."
  [[ -n $tip ]] || return 0
  # A fetch with a depth would make a whole clone shallow.
  [[ $pages == . && $(pages_git rev-parse --is-shallow-repository) == false ]] || depth=(--depth=1)
  pages_remote fetch --quiet --no-tags "${depth[@]}" origin "$branch"
  tip=$(pages_git rev-parse FETCH_HEAD)
}

# The same, but an earlier step's commit that is not pushed yet comes first.
choose_tip() {
  local own
  own=$(pages_git rev-parse --quiet --verify "$branch") || true
  tip=
  if [[ -z $own ]] || ! is_on skip-fetch-gh-pages; then fetch_tip; fi
  if [[ -n $own ]] && { [[ -z $tip ]] || pages_git merge-base --is-ancestor "$tip" "$own"; }; then tip=$own; fi
}

# read_data FILE
read_data() {
  rm -f "$1"
  [[ -z $tip || -z $(pages_git ls-tree --full-tree "$tip" -- "$data_path") ]] || pages_git cat-file blob "$tip:$data_path" >"$1"
}

# commit_data FILE prints a new commit on top of $tip.
commit_data() (
  export GIT_INDEX_FILE=$1.index
  pages_git read-tree "${tip:---empty}"
  pages_git update-index --add --cacheinfo 100644 "$(pages_git hash-object -w --no-filters "$1")" "$data_path"
  pages_git -c user.name=benchgate -c user.email=benchgate@users.noreply.github.com \
    commit-tree "$(pages_git write-tree)" ${tip:+-p "$tip"} -m "Record $(input name) for $GITHUB_SHA"
)

move_local_branch() {
  if [[ $(pages_git symbolic-ref --quiet HEAD) == "$branch" ]]; then
    pages_git reset --quiet --keep "$1"
  else
    pages_git update-ref "$branch" "$1"
  fi
}
