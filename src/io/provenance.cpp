#include "miniapp/detail/io/provenance.hpp"

#include <fmt/chrono.h>
#include <hdf5.h>
#include <mpi.h>

#include <array>
#include <cstdlib>
#include <ctime>

#include "miniapp/detail/core/case/text.hpp"
#include "miniapp/detail/core/runtime/device.hpp"
#include "miniapp/detail/io/build_info.hpp"

namespace miniapp::io {
namespace {

std::string mpi_version() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  return std::string(split_words(text.data(), ",\n").at(0));
}

}  // namespace

Attributes versions() {
  return {{"version", build_info().version},
          {"commit", build_info().commit},
          {"compiler", build_info().compiler},
          {"kokkos", fmt::format("{} ({})", device::kokkos_version(), device::backend_name())},
          {"mpi", mpi_version()},
          {"hdf5", fmt::format("{}.{}.{}", H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE)}};
}

std::optional<std::string> job_id() {
  for (const char* variable : {"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "FLUX_JOB_ID"}) {
    if (const char* id = std::getenv(variable)) return id;
  }
  return std::nullopt;
}

Attributes provenance() {
  Attributes facts = versions();
  facts["date"] = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)));
  if (const auto id = job_id()) facts["job_id"] = *id;
  return facts;
}

}  // namespace miniapp::io
