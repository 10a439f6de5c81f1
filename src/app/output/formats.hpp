#pragma once

#include <filesystem>
#include <vector>

#include "miniapp/detail/app/output/run_folder.hpp"
#include "miniapp/detail/core/case/schema.hpp"
#include "miniapp/detail/io/hdf5/variable_file.hpp"

namespace miniapp::app {

/// Writes results and snapshots in the forms that a case asks for: HDF5, netCDF and CSV.
class Formats {
public:
  static Schema keys();

  /// Refuses a date or a coordinate reference system that is none.
  static void check(const Parameters& parameters);

  explicit Formats(const Parameters& parameters);

  /// Refuses `output.crs` if none of the variables is a map in metres.
  void require_projected(const std::vector<Variable>& variables) const;

  /// These are collective.
  void write_snapshot(const Communicator& comm, const RunFolder& folder,
                      const std::vector<Variable>& variables, const io::FileHeader& header) const;
  void write_result(const Communicator& comm, const RunFolder& folder,
                    const std::vector<Variable>& variables, const io::FileHeader& header) const;
  /// The same for one member of an ensemble, on this rank alone.
  void write_member(const RunFolder& folder, Index member, const std::vector<Variable>& variables,
                    const io::FileHeader& header) const;

private:
  void write_arrays(const Communicator& comm, const std::filesystem::path& path,
                    const std::vector<Variable>& variables, const io::FileHeader& header,
                    bool has_time) const;
  /// Reads a flag that may be `auto`.
  [[nodiscard]] bool is_on(const char* key, bool if_auto) const;

  Parameters parameters_;
  io::cf::ReferenceSystems systems_;
};

}  // namespace miniapp::app
