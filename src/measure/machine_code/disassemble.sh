# shellcheck shell=sh
# A binary is untrusted, so all that opens one is here, where a sandbox can hold it. The first argument is one of:
#   whole FILE             prints its GPU code, in parts that each start with a line "@@ KIND"
#   list FILE              prints the digests of the tools and of its cubins, or else its own
#   cubins FILE DIGEST...  prints those cubins as "whole" would, each followed by a line "@@ next"
#   names SYMBOL...        prints each with its demangled name

mode=$1
shift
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

find_cuda_tools() {
  cuobjdump=$(cuda_tool cuobjdump) || return
  if nvdisasm=$(cuda_tool nvdisasm); then PATH=${nvdisasm%/*}:$PATH; fi
}

print_ptx_entries() { "$cuobjdump" -ptx "$file" 2>/dev/null | sed -n 's/^[a-z. ]*\.entry \([^( ]*\).*/\1/p'; }

# print_sass FILE
print_sass() {
  echo '@@ sass'
  tr -s ' ' <"$1"
  sed -n 's/^ Function \(.*\):$/\1/p' "$1" >>"$work/symbols"
}

cuobjdump_failure() {
  if grep -q "find.*nvdisasm" "$1"; then give_up "nvdisasm is missing; it is part of the CUDA toolkit"; fi
  give_up "cuobjdump failed: $(tail -n 1 "$1")"
}

# dump_cuda embedded|alone
dump_cuda() {
  find_cuda_tools || give_up "cuobjdump is missing; it is part of the CUDA toolkit"
  if ! "$cuobjdump" -elf -res-usage -sass "$file" >"$work/sass" 2>"$work/errors"; then
    if [ "$1" = embedded ] && grep -q 'does not contain device code' "$work/errors"; then return; fi
    cuobjdump_failure "$work/errors"
  fi
  print_sass "$work/sass"
  printf '\n@@ ptx\n'
  print_ptx_entries
}

# Puts the file's cubins into a folder, and lists them in $work/digests as sha256sum does.
extract_cubins() (
  whole=$(readlink -f "$file")
  "$cuobjdump" -lelf "$file" | sed -n 's/^ELF file *[0-9]*: /.\//p' >"$work/listed"
  # The members of an archive may have cubins of one name.
  [ -s "$work/listed" ] && [ -z "$(sort "$work/listed" | uniq -d)" ] || return
  mkdir "$work/cubins" && cd "$work/cubins" && "$cuobjdump" -xelf all "$whole" >/dev/null &&
    xargs -d '\n' sha256sum <"$work/listed" >"$work/digests" && ! grep -qv '^[0-9a-f]\{64\}  ' "$work/digests"
)

list_pieces() {
  find_cuda_tools
  digest=$(stat -Lc '%n %s %y' "$cuobjdump" "$nvdisasm" "$(command -v c++filt)" "$(llvm_tool llvm-objdump)" | sha256sum) || return
  echo "tools ${digest%% *}"
  if [ -n "$cuobjdump" ] && ! grep -qa '\.hip_fatbin' "$file" && extract_cubins; then
    sed 's/^\([0-9a-f]*\) .*/cubin \1/' "$work/digests"
    print_ptx_entries | sed 's/^/ptx /'
  else
    digest=$(sha256sum <"$file") || return
    echo "file ${digest%% *}"
  fi
  echo '@@ end'
}

# cuobjdump would take them one after another, and each costs half a second or more. This gives them a core each.
dump_cubins() {
  find_cuda_tools && extract_cubins || exit
  for digest in "$@"; do
    ln "$work/cubins/$(sed -n "/^$digest  /{s///p;q}" "$work/digests")" "$work/$digest" || exit
  done
  # shellcheck disable=SC2016
  printf '%s\n' "$@" | xargs -n 1 -P "$(nproc)" sh -c \
    '"$0" -elf -res-usage -sass "$1/$2" >"$1/$2.sass" 2>"$1/$2.errors" || rm "$1/$2.sass"' "$cuobjdump" "$work"
  for digest in "$@"; do
    : >"$work/symbols"
    if [ -f "$work/$digest.sass" ]; then
      print_sass "$work/$digest.sass"
      print_names
    else
      (cuobjdump_failure "$work/$digest.errors")
    fi
    printf '\n@@ next\n'
  done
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

dump_whole() {
  # The magic number, and an ELF file's machine.
  case $(bytes 0 4):$(bytes 18 2 2>/dev/null) in
  7f454c46:be00 | 50ed55ba:*) dump_cuda alone ;;
  7f454c46:e000) dump_code_object "$file" ;;
  5f5f434c:* | 43434f42:*) dump_bundles "$file" ;;
  7f454c46:* | 213c6172:*) dump_host_file ;;
  *) give_up "it is not a program, a library or a file of GPU machine code" ;;
  esac
  print_names
}

# Separate compilation puts a hash before the name of a static kernel in CUDA, and after it in HIP.
print_names() {
  printf '\n@@ names\n'
  sort -u "$work/symbols" >"$work/sorted"
  sed -e 's/^__nv_static_[0-9]*_.*__Z/_Z/' -e 's/\.\(intern\|static\|anon\)\..*//' "$work/sorted" |
    if command -v c++filt >/dev/null; then c++filt --no-recurse-limit; else "$(llvm_tool llvm-cxxfilt || echo cat)"; fi |
    paste "$work/sorted" -
  echo '@@ end'
}

set -f
work=$(mktemp -d) || give_up "there is no folder for temporary files"
trap 'rm -rf "$work"' EXIT
trap 'exit 1' TERM INT
: >"$work/symbols"

if [ "$mode" = names ]; then
  printf '%s\n' "$@" >"$work/symbols"
  print_names
  exit
fi
file=$1
shift
if [ ! -f "$file" ] || [ ! -r "$file" ]; then give_up "it is not a file that can be read"; fi
case $mode in
list) list_pieces 2>/dev/null ;;
cubins) dump_cubins "$@" ;;
*) dump_whole ;;
esac
