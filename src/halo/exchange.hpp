#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "miniapp/detail/core/mesh/decomposition.hpp"
#include "miniapp/detail/core/mesh/field.hpp"
#include "miniapp/detail/halo/packing.hpp"
#include "miniapp/detail/halo/routes.hpp"

namespace miniapp::halo {

struct Round;

/// Moves cells of several fields along fixed routes, in one message a peer. Buffers are made
/// once. All ranks must start their exchanges in the same order. T is float or double.
template <class T, int D = 2>
class Exchange {
public:
  using Fields = std::vector<Field<T, D>>;
  static constexpr int most_fields = halo::most_fields;

  /// Fills ghost cells to the given depth.
  Exchange(const DecompositionOf<D>& decomposition, int depth, Corners corners,
           int field_count = 1);
  /// Moves owned cells from one decomposition to another, on the same ranks. It also fills the
  /// targets' ghost cells within the mesh, to the given depth.
  Exchange(const DecompositionOf<D>& from, const DecompositionOf<D>& to, int field_count = 1,
           int depth = 0);
  /// Moves cells between two decompositions along routes of one's own, which reach `depth` layers
  /// into the targets' ghost cells.
  Exchange(const DecompositionOf<D>& from, const DecompositionOf<D>& to, const RoutesOf<D>& routes,
           int field_count, int depth = 0);

  Exchange(Exchange&& other) noexcept;
  Exchange& operator=(Exchange&& other) noexcept;
  ~Exchange();

  /// Until `finish`, kernels may do anything but use the cells that are on their way. On a GPU the
  /// exchange runs in a second stream, beside those kernels.
  void start(const Fields& sources, const Fields& targets);
  void start(const Fields& fields) { start(fields, fields); }
  void finish();

  /// Makes the whole exchange in the run's stream.
  void operator()(const Fields& sources, const Fields& targets);
  void operator()(const Fields& fields) { (*this)(fields, fields); }

  /// Finishes, and calls work(stream) to launch kernels that need the new ghost cells. They may run
  /// beside those that were launched since `start`.
  void finish(const std::function<void(const ExecutionSpace&)>& work);

  /// An exchange on a GPU, for `GlobalSums` to carry out in its own kernels and round.
  struct Parts {
    Packing<T, D> packing;
    Unpacking<T, D> unpacking;
  };
  /// Adds the messages to the round.
  Parts hand_over(const Fields& fields, Round& round);

private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace miniapp::halo
