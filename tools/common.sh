# shellcheck shell=bash
# Sourced by the scripts in tools/ and .ci/. Nothing here reads standard input or writes to standard output.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
conda_env=$root/build-conda/env
oldest_glibc=2.28  # what is built with conda-forge's compiler runs on this one

say() { printf '%s: %s\n' "${0##*/}" "$*" >&2; }

# packages_in GROUP...: what packages.txt lists for those groups, one a line.
packages_in() {
  awk -v groups=" $* " 'index(groups, " " $1 " ") { for (i = 2; i <= NF; i++) print $i }' "$root/tools/packages.txt"
}

# Whether this is Debian 12, a later one, or a relative as new. Older ones lack some of the libraries.
apt_serves() { dpkg --compare-versions "$(dpkg-query -W -f '${Version}' libc-bin)" ge 2.36; } 2>/dev/null

# Whether the compiler and CMake on PATH are new enough. CMakeLists.txt checks the same.
has_toolchain() {
  local compiler cmake
  compiler=$(${CXX:-c++} -dumpversion) && cmake=$(cmake --version | sed -n 's/^cmake version //p') &&
    ((${compiler%%.*} >= 16)) && printf '%s\n' 4.4 "$cmake" | sort --check=silent --version-sort
} 2>/dev/null

# install_packages GROUP...: installs what is missing of those groups of Debian's packages, or says how to.
# On other systems it does nothing.
install_packages() {
  local wanted missing as_root=()
  apt_serves || return 0
  mapfile -t wanted < <(packages_in "$@")
  mapfile -t missing < <(printf '%s\n' "${wanted[@]}" | grep -vxFf <(
    dpkg-query -W -f '${db:Status-Status} ${Package}\n' "${wanted[@]}" 2>/dev/null | sed -n 's/^installed //p'))
  ((${#missing[@]})) || return 0

  if ((EUID == 0)) || { as_root=(sudo) && command -v sudo >/dev/null; }; then
    say "installing ${missing[*]}"
    # shellcheck disable=SC2016  # the inner shell expands $@
    "${as_root[@]}" sh -c 'apt-get -qq update; DEBIAN_FRONTEND=noninteractive apt-get -qq --no-install-recommends install "$@"' \
      sh "${missing[@]}" </dev/null >&2 && return 0
  fi
  say "packages are missing. As root, this installs them: apt-get install ${missing[*]}"
  return 1
}

# Installs what is missing of conda-forge's compiler, libraries and tools in $conda_env, and puts them first on PATH.
enter_conda() {
  local wanted installer verb=create
  mapfile -t wanted < <(packages_in conda-tool conda-library)
  wanted+=("sysroot_linux-$(uname -m | sed s/x86_64/64/)=$oldest_glibc")
  if [[ $(cat "$conda_env/wanted" 2>/dev/null) != "${wanted[*]}" ]]; then
    installer=$(type -P micromamba || type -P mamba || type -P conda) || {
      say "to take the compiler and libraries from conda-forge, which needs no root, put micromamba, mamba or conda on PATH"
      return 1
    }
    [[ ! -d $conda_env/conda-meta ]] || verb=install
    say "installing the compiler and libraries from conda-forge in ${conda_env%/*}"
    CONDA_PKGS_DIRS=${conda_env%/*}/downloads CONDA_OVERRIDE_GLIBC=$oldest_glibc "$installer" "$verb" --quiet --yes \
      --prefix "$conda_env" --override-channels --channel conda-forge "${wanted[@]}" </dev/null >&2 || return
    echo "${wanted[*]}" >"$conda_env/wanted"
  fi
  export PATH=$conda_env/bin:$PATH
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

# prepare FOLDER "GROUP..." [-DNAME=VALUE...]: configures FOLDER with the system's packages or, if they cannot serve or
# HASHCUT_CONDA is set, with conda-forge's. A folder that has those keeps them.
prepare() {
  local folder=$1 groups=$2 has_conda=
  shift 2
  grep -qsF "=$conda_env" "$folder/CMakeCache.txt" && has_conda=yes
  if [[ ! $has_conda && ! ${HASHCUT_CONDA:-} ]]; then
    if ! has_toolchain; then
      say "GCC 16 and CMake 4.4 are not on PATH (see docs/install.md)"
    elif ! apt_serves; then
      configure "$folder" "$@" && return
      say "packages are missing or too old (see docs/install.md). Debian 12 calls them: $(packages_in "$groups" | tr '\n' ' ')"
    elif install_packages "$groups"; then
      configure "$folder" "$@"
      return
    fi
  fi
  enter_conda || return
  [[ $has_conda ]] || rm -rf "$folder"/{CMakeCache.txt,CMakeFiles}
  CXX=$conda_env/bin/c++ configure "$folder" "-DCMAKE_PREFIX_PATH=$conda_env" "$@"
}

# build FOLDER TARGET "GROUP..." [-DNAME=VALUE...]: brings TARGET up to date, silently if it is already.
build() {
  local folder=$1 target=$2
  shift 2
  # Both ends of `tools/run gen ... | tools/run top` get here at once.
  {
    flock 9 &&
      prepare "$folder" "$@" &&
      cmake --build "$folder" --target "$target" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" |
      sed -u -E '/^ninja: no work to do|Re-checking globbed directories|Built target /d'
  } 9<"$root/tools/packages.txt" </dev/null >&2
}
