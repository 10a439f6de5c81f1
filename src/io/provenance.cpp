#include "miniapp/detail/io/provenance.hpp"

#include <fmt/chrono.h>
#include <hdf5.h>
#include <mpi.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <string_view>

#include "miniapp/detail/core/case/hash.hpp"
#include "miniapp/detail/core/case/text.hpp"
#include "miniapp/detail/core/runtime/device.hpp"
#include "miniapp/detail/io/build_info.hpp"
#include "miniapp/detail/io/measures/cores.hpp"

namespace miniapp::io {
namespace {

std::string mpi_version() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  return std::string(split_words(text.data(), ",\n").at(0));
}

/// Open MPI's launcher sets many more variables, which only tell the ranks how to reach it.
bool bears_on_speed(std::string_view name) {
  constexpr std::array prefixes{"OMP_",
                                "GOMP_",
                                "KMP_",
                                "KOKKOS_",
                                "UCX_",
                                "UCC_",
                                "FI_",
                                "PSM2_",
                                "MPICH_",
                                "MPIR_CVAR_",
                                "I_MPI_",
                                "MV2_",
                                "NCCL_",
                                "HSA_",
                                "CUDA_LAUNCH_",
                                "CUDA_DEVICE_",
                                "CUDA_MPS_ACTIVE",
                                "OMPI_MCA_pml",
                                "OMPI_MCA_btl",
                                "OMPI_MCA_mtl",
                                "OMPI_MCA_coll",
                                "OMPI_MCA_mpi_",
                                "OMPI_MCA_hwloc",
                                "OMPI_MCA_rmaps",
                                "OMPI_MCA_opal_cuda",
                                "OMPI_MCA_accelerator"};
  // Summaries get passed around, and a fabric's credentials must not go with them.
  constexpr std::array secrets{"KEY", "TOKEN", "SECRET", "PASSW", "AUTH", "UUID"};
  return std::ranges::any_of(prefixes,
                             [&](const char* start) { return name.starts_with(start); }) &&
         std::ranges::none_of(
             secrets, [&](const char* word) { return name.find(word) != std::string_view::npos; });
}

std::string program_checksum() {
  std::ifstream file("/proc/self/exe", std::ios::binary);
  std::string block(std::size_t{1} << 20, '\0');
  std::uint64_t sum = 0;
  for (std::uint64_t offset = 0; file; offset += block.size()) {
    file.read(block.data(), std::ssize(block));
    sum += checksum_of_bytes({block.data(), static_cast<std::size_t>(file.gcount())}, offset);
  }
  // A site may install a program that can be run but not read.
  return file.eof() ? fmt::format("{:016x}", sum) : "unknown";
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
  static const std::string checksum = program_checksum();
  facts.insert({{"checksum", checksum},
                {"build_type", build_info().build_type},
                {"flags", build_info().flags},
                {"cpu", cpu_model()}});
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view assignment = *entry;
    const std::size_t equals = assignment.find('=');
    const std::string name(assignment.substr(0, equals));
    if (bears_on_speed(name)) facts[name] = assignment.substr(equals + 1);
  }
  return facts;
}

}  // namespace miniapp::io
