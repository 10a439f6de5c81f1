# shellcheck shell=bash
# What the scripts share. It is sourced, and meant for Debian and Ubuntu.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Open MPI refuses root, and more ranks than cores, unless it is told otherwise.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe

as_root() {
  if [[ $EUID == 0 ]]; then "$@"; else sudo "$@"; fi
}

install_missing() {
  local package missing=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  [[ ${#missing[@]} == 0 ]] && return
  echo "Installing ${missing[*]}"
  if ! as_root apt-get update -qq ||
    ! as_root env DEBIAN_FRONTEND=noninteractive \
      apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null; then
    echo "Could not install them. As root, run: apt-get install ${missing[*]}" >&2
    exit 1
  fi
}

install_build_tools() {
  install_missing g++ cmake make git pkg-config openmpi-bin libopenmpi-dev libhdf5-openmpi-dev \
    libtrilinos-kokkos-dev libyaml-cpp-dev libcli11-dev libfmt-dev nlohmann-json3-dev \
    libnetcdf-dev libgtest-dev libgmock-dev
}

# Builds a target in build/. What an earlier configuration chose there stays.
build() {
  install_build_tools
  (cd "$root" && cmake --preset "${MINIAPP_PRESET:-release}" --log-level=WARNING >/dev/null)
  # A compiler may need 1.5 GiB.
  local cores room
  cores=$(nproc)
  room=$(awk '/MemAvailable/ { print int($2 / 1500000) + 1 }' /proc/meminfo)
  cmake --build "$root/build" --target "$1" --parallel $((cores < room ? cores : room))
}
