#pragma once

#include <memory>
#include <vector>

#include "core/decomposition.hpp"
#include "core/field.hpp"
#include "halo/routes.hpp"

namespace miniapp::halo {

/// Moves cells of several fields along fixed routes, in one message a peer. Buffers are made
/// once. All ranks must start their exchanges in the same order. T is float or double.
template <class T>
class Exchange {
public:
  using Fields = std::vector<Field<T>>;
  static constexpr int most_fields = 8;

  /// Fills ghost cells to the given depth.
  Exchange(const Decomposition& decomposition, int depth, Corners corners, int field_count = 1);
  /// Moves owned cells from one decomposition to another, on the same ranks.
  Exchange(const Decomposition& from, const Decomposition& to, int field_count = 1);

  Exchange(Exchange&& other) noexcept;
  Exchange& operator=(Exchange&& other) noexcept;
  ~Exchange();

  /// Until `finish`, kernels may do anything but use the cells that are on their way.
  void start(const Fields& sources, const Fields& targets);
  void start(const Fields& fields) { start(fields, fields); }
  void finish();

  /// Both halves.
  void operator()(const Fields& sources, const Fields& targets) {
    start(sources, targets);
    finish();
  }
  void operator()(const Fields& fields) { (*this)(fields, fields); }

private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace miniapp::halo
