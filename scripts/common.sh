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
    libnetcdf-dev libgdal-dev zlib1g-dev libgtest-dev libgmock-dev
}

kokkos_in_use() {
  sed -n 's/^Kokkos_DIR:PATH=//p' "$root/build/CMakeCache.txt" 2>/dev/null || true
}

# Builds a target in build/. What an earlier configuration chose there stays.
build() {
  install_build_tools
  # CMake remembers the first Kokkos that it found.
  local kokkos=()
  if [[ ${Kokkos_ROOT:-} ]]; then
    Kokkos_ROOT=$(realpath -e "$Kokkos_ROOT")
    [[ $(kokkos_in_use) == "$Kokkos_ROOT"/* ]] || kokkos=(-UKokkos_DIR -DKokkos_ROOT="$Kokkos_ROOT")
  fi
  (cd "$root" && cmake --preset "${MINIAPP_PRESET:-release}" "${kokkos[@]}" --log-level=WARNING >/dev/null)
  if [[ ${Kokkos_ROOT:-} && $(kokkos_in_use) != "$Kokkos_ROOT"/* ]]; then
    echo "Kokkos_ROOT is $Kokkos_ROOT, but no Kokkos is installed there." >&2
    exit 2
  fi
  # A compiler may need 1.5 GiB.
  local cores room
  cores=$(nproc)
  room=$(awk '/MemAvailable/ { print int($2 / 1500000) + 1 }' /proc/meminfo)
  cmake --build "$root/build" --target "$1" --parallel $((cores < room ? cores : room))
}
