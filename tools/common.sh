# shellcheck shell=bash
# Sourced by the scripts in tools/ and .ci/. Nothing here reads standard input or writes to standard output.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)

say() { printf '%s: %s\n' "${0##*/}" "$*" >&2; }

# install_packages GROUP...: installs what is missing of those groups of packages.txt, or says how to.
install_packages() {
  local wanted missing as_root=()
  mapfile -t wanted < <(awk -v groups=" $* " 'index(groups, " " $1 " ") { for (i = 2; i <= NF; i++) print $i }' \
    "$root/tools/packages.txt")
  if ! command -v dpkg-query >/dev/null; then
    [[ -d $root/build ]] || say "this is not Debian, so install your system's equivalents of: ${wanted[*]}"
    return 0
  fi
  mapfile -t missing < <(printf '%s\n' "${wanted[@]}" | grep -vxFf <(
    dpkg-query -W -f '${db:Status-Status} ${Package}\n' "${wanted[@]}" 2>/dev/null | sed -n 's/^installed //p'))
  ((${#missing[@]})) || return 0

  ((EUID == 0)) || as_root=(sudo)
  say "installing ${missing[*]}"
  # shellcheck disable=SC2016  # the inner shell expands $@
  "${as_root[@]}" sh -c 'apt-get -qq update; DEBIAN_FRONTEND=noninteractive apt-get -qq --no-install-recommends install "$@"' \
    sh "${missing[@]}" </dev/null >&2 && return 0
  say "could not install them. As root, run: apt-get install ${missing[*]}"
  return 1
}

# configure FOLDER [-DNAME=VALUE...]: runs CMake unless FOLDER is already configured that way.
configure() {
  local folder=$1 setting stale=
  shift
  [[ -f $folder/build.ninja || -f $folder/Makefile ]] || stale=yes
  for setting in "${@#-D}"; do
    sed 's/:[A-Z]*=/=/' "$folder/CMakeCache.txt" 2>/dev/null | grep -xF -- "$setting" >/dev/null || stale=yes
  done
  [[ $stale ]] || return 0
  if command -v ninja >/dev/null; then local -x CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}; fi
  cmake --log-level=WARNING -S "$root" -B "$folder" "$@" </dev/null >&2
}

# build FOLDER TARGET "GROUP..." [-DNAME=VALUE...]: brings TARGET up to date, silently if it is already.
build() {
  local folder=$1 target=$2 groups=$3
  shift 3
  # Both ends of `tools/run gen ... | tools/run top` get here at once.
  {
    flock 9 &&
      install_packages "$groups" &&
      configure "$folder" "$@" &&
      cmake --build "$folder" --target "$target" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" |
      sed -u -E '/^ninja: no work to do|Re-checking globbed directories|Built target /d'
  } 9<"$root/tools/packages.txt" </dev/null >&2
}
