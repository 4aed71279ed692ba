# shellcheck shell=bash
# Shared by the scripts in this folder: installing packages and building.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

say() { printf '\n== %s\n' "$*" >&2; }

die() {
  printf '%s: %s\n' "${0##*/}" "$*" >&2
  exit 1
}

# Installs those of the Debian or Ubuntu packages that are missing. Nothing else runs under sudo.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    say "This is not Debian or Ubuntu, so these packages' equivalents must be present: $*"
    return
  fi
  local package missing=() elevate=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "Installing with apt: ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "there is no sudo; as root, run: apt-get install ${missing[*]}"
    elevate=(sudo)
  fi
  "${elevate[@]}" apt-get update -qq
  "${elevate[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

install_build_packages() {
  install_packages g++ cmake make ninja-build ccache git ca-certificates libbenchmark-dev libboost-dev \
    libcli11-dev libcurl4-openssl-dev libfmt-dev libspdlog-dev libsqlite3-dev libsqlitecpp-dev libssl-dev \
    libtomlplusplus-dev nlohmann-json3-dev pkg-config libre2-dev libpugixml-dev rapidjson-dev zlib1g-dev \
    libhowardhinnant-date-dev libutf8proc-dev libutfcpp-dev libcpp-jwt-dev "$@"
}

# The server's build fetches the dashboard's chart library with it.
install_npm() { command -v npm >/dev/null || install_packages npm; }

install_web_tools() {
  install_npm
  [[ $root/node_modules/.package-lock.json -nt $root/package-lock.json ]] && return
  say "Installing with npm, into $root/node_modules: ESLint, Prettier, TypeScript and Playwright"
  (cd "$root" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error)
}

install_test_packages() {
  install_build_packages libgtest-dev libgmock-dev librapidcheck-dev cmark-gfm python3-pytest \
    python3-jsonschema python3-yaml curl patchelf hyperfine bubblewrap openssl git-lfs python3-pip \
    python3-setuptools python3-wheel python3-venv
}

# install_from_conda PROGRAM PACKAGE puts a program that Debian lacks on PATH. Without micromamba, it does nothing.
install_from_conda() {
  local prefix=$root/.cache/$1
  if command -v "$1" >/dev/null; then return; fi
  if [[ ! -x $prefix/bin/$1 ]]; then
    command -v micromamba >/dev/null || return 0
    say "Installing with micromamba, into $prefix: $2"
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$2"
  fi
  mkdir -p "$root/.cache/bin"
  ln -sf "$prefix/bin/$1" "$root/.cache/bin"
  PATH=$PATH:$root/.cache/bin
}

# Without it, the test that needs it skips.
install_gitea() { install_from_conda gitea gitea=1.25; }

# Tests check every request to their stand-in for GitHub against this. Without npm, they skip that.
install_github_description() {
  local file=$root/.cache/api.github.com.json archive
  if [[ -f $file ]] || ! command -v npm >/dev/null; then return; fi
  say "Downloading GitHub's OpenAPI description with npm, to $file"
  mkdir -p "$root/.cache"
  archive=$root/.cache/$(cd "$root/.cache" && npm pack --silent @octokit/openapi@24.0.0)
  tar -xzOf "$archive" package/generated/api.github.com.json >"$file.new"
  mv "$file.new" "$file"
  rm "$archive"
}

install_disassemblers() {
  command -v nvcc >/dev/null || return 0
  install_from_conda cuobjdump cuda-cuobjdump=13.0
  install_from_conda nvdisasm cuda-nvdisasm=13.0
}

# The newest of Python's harnesses, and the oldest Python that benchgate supports. Without them, their tests skip.
install_python_harnesses() {
  command -v micromamba >/dev/null || return 0
  local options=(--yes --quiet --override-channels --channel conda-forge) newest=$root/.cache/python oldest=$root/.cache/python3.9
  local both=(asv pytest-benchmark pip setuptools wheel)
  [[ ! -f $oldest/bin/asv ]] || return 0
  say "Installing with micromamba, into $newest and $oldest: pytest-benchmark, asv and Triton"
  rm -rf "$newest" "$oldest"
  micromamba create "${options[@]}" --prefix "$newest" python=3.12 "${both[@]}" pandas matplotlib-base
  # Its dependencies are the CUDA toolkit, which only compiling a kernel needs.
  micromamba install "${options[@]}" --prefix "$newest" --no-deps 'triton=3.6=*py312*'
  micromamba create "${options[@]}" --prefix "$oldest" python=3.9 "${both[@]}"
}

install_pytorch() {
  command -v micromamba >/dev/null || return 0
  local prefix=$root/.cache/torch
  [[ ! -f $prefix/bin/torchrun ]] || return 0
  say "Installing with micromamba, into $prefix: PyTorch for the processor"
  rm -rf "$prefix"
  micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$prefix" python=3.12 pytorch-cpu=2.13 numpy
}

# Slurm's packages start daemons, and the others are large, so only CI installs them. Elsewhere their tests skip.
install_ci_packages() {
  [[ ${CI:-} == true ]] || return 0
  install_packages slurmctld slurmd slurm-client munge iproute2 hipcc libamdhip64-dev clang-tools-19 chromium \
    catch2 librust-criterion-dev newsboat
  command -v go >/dev/null || install_packages golang-go
  command -v cargo >/dev/null || install_packages cargo
  install_python_harnesses
  install_pytorch
  install_from_conda act act=0.2
  install_from_conda julia julia=1.12
}

install_all_for_tests() {
  install_test_packages
  install_web_tools
  install_gitea
  install_github_description
  install_disassemblers
  install_ci_packages
}

# configure FOLDER [CMAKE OPTION...]
# The tools are always built from unity files. Here the kernel suite and its tests are too, to save time.
configure() {
  local folder=$1 generator=(-G Ninja)
  shift
  [[ ! -f $folder/CMakeCache.txt ]] || generator=()
  cmake -S "$root" -B "$folder" "${generator[@]}" --log-level=WARNING \
    -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=16 "$@"
}

# mend_rapidjson FOLDER
# RapidJSON 1.1.0 has an operator that is never used, and that Clang 19 refuses. Clang gets a copy without it.
mend_rapidjson() {
  mkdir -p "$1"
  cp -R /usr/include/rapidjson "$1"
  sed -i '/GenericStringRef& operator=(.*length = rhs.length; }/d' "$1/rapidjson/document.h"
}

# tidy BUILD_FOLDER [OPTION...]
tidy() {
  local headers=$root/$1/mended
  mend_rapidjson "$headers"
  run-clang-tidy-19 -quiet -p "$1" -j "$(nproc)" -extra-arg=-Wno-unknown-warning-option \
    -extra-arg="-isystem$headers" "${@:2}"
}
