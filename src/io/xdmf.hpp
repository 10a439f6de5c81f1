#pragma once

#include <string>
#include <vector>

#include "core/variable.hpp"

namespace miniapp::io {

/// One HDF5 file of a time series, which lies beside the XDMF file.
struct Frame {
  std::string file_name;
  double time = 0;
};

/// The XDMF text for those variables that lie on a mesh; empty if none does.
std::string xdmf_series(const std::vector<Variable>& variables, const std::vector<Frame>& frames);

}  // namespace miniapp::io
