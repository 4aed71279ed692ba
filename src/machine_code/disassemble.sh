# shellcheck shell=sh
# Prints the GPU code in the file $1, in parts that each start with a line "@@ KIND".
# A binary is untrusted, so all that opens one is here, where a sandbox can hold it.

file=$1
export LC_ALL=C
# A failure must reach the reader even while a tool's output goes to a file.
exec 3>&1

give_up() {
  printf '\n@@ failure\n%s\n' "$1" >&3
  exit 0
}

# attempt TOOL ARGUMENT...
attempt() {
  "$@" 2>"$work/errors" || give_up "${1##*/} failed: $(tail -n 1 "$work/errors")"
}

first_program() {
  for candidate in "$@"; do
    if command -v "$candidate"; then return; fi
  done
  return 1
}

cuda_tool() {
  nvcc=$(readlink -f "$(command -v nvcc)")
  first_program "$1" "${CUDA_HOME:-${CUDA_PATH:-/usr/local/cuda}}/bin/$1" "${nvcc%/*}/$1"
}

# ROCm's own LLVM knows its newest GPUs best, and after it the latest release.
llvm_tool() {
  # shellcheck disable=SC2046
  first_program "${ROCM_PATH:-/opt/rocm}/llvm/bin/$1" $(seq -f "$1-%g" 40 -1 15) "$1"
}

# bytes OFFSET COUNT, in hexadecimal
bytes() { od -An -tx1 -j "$1" -N "$2" "$file" | tr -d ' \n'; }

# cuobjdump takes a file's cubins one after another, and each costs half a second or more. This gives them a core each.
dump_cubins_in_parallel() {
  cubins=$("$cuobjdump" -lelf "$file" | sed -n 's/^ELF file *[0-9]*: //p')
  count=$(printf '%s\n' "$cubins" | grep -c .)
  # The members of an archive may have cubins of one name.
  [ "$count" -gt 3 ] && [ "$(printf '%s\n' "$cubins" | sort -u | grep -c .)" = "$count" ] || return
  whole=$(readlink -f "$file")
  mkdir "$work/cubins" && cd "$work/cubins" && "$cuobjdump" -xelf all "$whole" >/dev/null || return
  # shellcheck disable=SC2016
  printf '%s\n' "$cubins" |
    xargs -d '\n' -n 1 -P "$(nproc)" sh -c '"$0" -elf -res-usage -sass "./$1" >"./$1.sass"' "$cuobjdump" || return
  printf '%s\n' "$cubins" | while IFS= read -r cubin; do
    printf '\nFatbin elf code:\n'
    cat "./$cubin.sass"
  done
}

# dump_cuda embedded|alone
dump_cuda() {
  cuobjdump=$(cuda_tool cuobjdump) || give_up "cuobjdump is missing; it is part of the CUDA toolkit"
  if nvdisasm=$(cuda_tool nvdisasm); then PATH=${nvdisasm%/*}:$PATH; fi
  if ! (dump_cubins_in_parallel) >"$work/sass" 2>/dev/null &&
    ! "$cuobjdump" -elf -res-usage -sass "$file" >"$work/sass" 2>"$work/errors"; then
    if [ "$1" = embedded ] && grep -q 'does not contain device code' "$work/errors"; then return; fi
    if grep -q "find.*nvdisasm" "$work/errors"; then give_up "nvdisasm is missing; it is part of the CUDA toolkit"; fi
    give_up "cuobjdump failed: $(tail -n 1 "$work/errors")"
  fi
  echo '@@ sass'
  tr -s ' ' <"$work/sass"
  sed -n 's/^ Function \(.*\):$/\1/p' "$work/sass" >>"$work/symbols"
  printf '\n@@ ptx\n'
  "$cuobjdump" -ptx "$file" 2>/dev/null | sed -n 's/^[a-z. ]*\.entry \([^( ]*\).*/\1/p'
}

dump_code_object() {
  readelf=$(llvm_tool llvm-readelf) || give_up "llvm-readelf is missing; it is part of LLVM and of ROCm"
  objdump=$(llvm_tool llvm-objdump) || give_up "llvm-objdump is missing; it is part of LLVM and of ROCm"
  attempt "$readelf" --wide --symbols --relocs --notes -x .rodata -x .data "$1" >"$work/tables"
  echo '@@ gcn'
  cat "$work/tables"
  attempt "$objdump" -d "$1"
  awk '$4 == "FUNC" { print $NF }' "$work/tables" >>"$work/symbols"
}

# The bundler refuses a compressed bundle that has padding after it. From version 2 on, its header has its size.
cut_padding() {
  case $(od -An -tx1 -N 6 "$1" | tr -d ' \n') in
  43434f420200) width=4 ;;
  43434f420300) width=8 ;;
  *) return 0 ;;
  esac
  truncate -s "<$(od -An "-tu$width" -j 8 -N "$width" "$1" | tr -d ' ')" "$1"
}

# Each source file left a bundle, aligned to a page, and the bundler reads only the first that it is given.
dump_bundles() {
  bundler=$(llvm_tool clang-offload-bundler) ||
    give_up "clang-offload-bundler is missing; it is part of Clang and of ROCm"
  starts=$(grep -abo -e __CLANG_OFFLOAD_BUNDLE__ -e CCOB "$1" | awk -F: '$1 % 4096 == 0 { print $1 }')
  start=
  for end in $starts $(wc -c <"$1"); do
    if [ -n "$start" ]; then
      tail -c "+$((start + 1))" "$1" | head -c "$((end - start))" >"$work/bundle"
      cut_padding "$work/bundle"
      attempt "$bundler" --list --type=o "--input=$work/bundle" >"$work/targets"
      # shellcheck disable=SC2013
      for target in $(grep -e -amdgcn- "$work/targets" | sort); do
        attempt "$bundler" --unbundle --type=o "--targets=$target" "--input=$work/bundle" "--output=$work/object"
        dump_code_object "$work/object"
      done
    fi
    start=$end
  done
}

dump_host_file() {
  if grep -qa -e '\.nv_fatbin' -e __nv_relfatbin "$file"; then dump_cuda embedded; fi
  if grep -qa '\.hip_fatbin' "$file"; then
    objcopy=$(llvm_tool llvm-objcopy) || give_up "llvm-objcopy is missing; it is part of LLVM and of ROCm"
    attempt "$objcopy" -O binary --only-section=.hip_fatbin "$file" "$work/bundles"
    dump_bundles "$work/bundles"
  fi
}

set -f
if [ ! -f "$file" ] || [ ! -r "$file" ]; then give_up "it is not a file that can be read"; fi
work=$(mktemp -d) || give_up "there is no folder for temporary files"
trap 'rm -rf "$work"' EXIT
trap 'exit 1' TERM INT
: >"$work/symbols"

# The magic number, and an ELF file's machine.
case $(bytes 0 4):$(bytes 18 2 2>/dev/null) in
7f454c46:be00 | 50ed55ba:*) dump_cuda alone ;;
7f454c46:e000) dump_code_object "$file" ;;
5f5f434c:* | 43434f42:*) dump_bundles "$file" ;;
7f454c46:* | 213c6172:*) dump_host_file ;;
*) give_up "it is not a program, a library or a file of GPU machine code" ;;
esac

# Separate compilation puts a hash before the name of a static kernel in CUDA, and after it in HIP.
printf '\n@@ names\n'
sort -u "$work/symbols" >"$work/sorted"
sed -e 's/^__nv_static_[0-9]*_.*__Z/_Z/' -e 's/\.\(intern\|static\|anon\)\..*//' "$work/sorted" |
  if command -v c++filt >/dev/null; then c++filt --no-recurse-limit; else "$(llvm_tool llvm-cxxfilt || echo cat)"; fi |
  paste "$work/sorted" -
echo '@@ end'
