# shellcheck shell=sh
# $1 is a search path for libraries. For each other argument that is a file, prints "file PATH", or for an
# ELF file "program PATH" and a "library PATH" for each that it loads. First comes "root PATH", this folder.

export LC_ALL=C
library_path=$1
shift
printf 'root %s\n' "$(pwd -P)"
for file in "$@"; do
  [ -f "$file" ] || continue
  if [ "$(od -An -tx1 -N 4 "$file")" != ' 7f 45 4c 46' ]; then
    printf 'file %s\n' "$(readlink -f "$file")"
    continue
  fi
  printf 'program %s\n' "$(readlink -f "$file")"
  LD_LIBRARY_PATH=$library_path${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} ldd "$file" 2>/dev/null |
    sed -n 's/^\t\(.* => \)\{0,1\}\(.*\/.*\) (0x[0-9a-f]*)$/\2/p' | while IFS= read -r library; do
    printf 'library %s\n' "$(readlink -f "$library")"
  done
done
