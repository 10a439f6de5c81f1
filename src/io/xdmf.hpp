#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "miniapp/detail/core/plugin/variable.hpp"
#include "miniapp/detail/io/files/atomic_file.hpp"

namespace miniapp::io {

/// One HDF5 file of a time series, which lies beside the XDMF file.
struct Frame {
  std::string file_name;
  double time = 0;
};

/// The XDMF file of a time series. It is valid at every moment, and written on this rank alone.
class XdmfSeries {
public:
  explicit XdmfSeries(const std::filesystem::path& path);

  /// Lists those variables that lie on a mesh. If none does, there is no file.
  void add(const std::vector<Variable>& variables, const std::vector<Frame>& frames);

private:
  GrowingFile file_;
};

/// Whether the file starts as those of XdmfSeries do.
bool is_xdmf_series(const std::filesystem::path& path);

}  // namespace miniapp::io
