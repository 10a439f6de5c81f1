#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "miniapp/detail/core/plugin/plugin.hpp"

namespace miniapp::balance {

/// A checkpoint in host memory. Each rank keeps its own slabs, and sends the others what they read.
class SavedInMemory : public SavedState {
public:
  /// Copies the variables that are marked for checkpoints.
  SavedInMemory(Communicator comm, const std::vector<Variable>& variables, Index step);

  [[nodiscard]] Index step() const override { return step_; }
  [[nodiscard]] Extent shape(const std::string& name) const override { return saved(name).shape; }
  /// Cells of the slab that lie beyond the variable are left as they are.
  void read(const std::string& name, const Slab& slab) const override;

private:
  struct Saved {
    Extent shape;
    Box box;
    Slab::Type type;
    std::vector<std::byte> rows;
  };

  [[nodiscard]] const Saved& saved(const std::string& name) const;

  Communicator comm_;
  Index step_;
  std::map<std::string, Saved> variables_;
};

}  // namespace miniapp::balance
