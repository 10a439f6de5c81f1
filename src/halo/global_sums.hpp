#pragma once

// Sums over all ranks whose totals stay on the device. They go to a function `consume(totals)`,
// which one thread on every rank calls with the same bits, and which may update a solver's state.

#include <memory>

#include "miniapp/detail/core/mesh/reduce.hpp"
#include "miniapp/detail/core/runtime/timers.hpp"
#include "miniapp/detail/halo/add_sets.hpp"
#include "miniapp/detail/halo/exchange.hpp"
#include "miniapp/detail/halo/transport/messenger.hpp"
#include "miniapp/detail/halo/transport/round_timer.hpp"

namespace miniapp::halo {

/// A halo exchange that travels with the sums, and so shares their kernels and their latency.
template <class T, int D = 2>
struct Rider {
  Exchange<T, D>& exchange;
  typename Exchange<T, D>::Fields fields;
};

template <int D>
class GlobalSumsOf {
public:
  /// Each call may add up to `most_sums` sums side by side. A partial sum that is wider than a
  /// ReproducibleSum counts as several.
  GlobalSumsOf(const DecompositionOf<D>& mesh, int most_sums)
      : mesh_(mesh),
        messenger_(messenger_of(mesh)),
        of_cells_(most_sums * widest_accumulator, true) {
    if (!mesh.is_distributed()) return;
    const bool on_device = messenger_->runs_on_device();
    mine_ = MessageBuffer(most_sums * widest_accumulator, on_device);
    all_ = MessageBuffer(most_sums * widest_accumulator * messenger_->most_sets(), on_device);
  }

  /// Whether the host can enqueue many calls before the device has made the first.
  [[nodiscard]] bool runs_ahead() const {
    return !mesh_.is_distributed() || messenger_->runs_on_device();
  }

  /// Adds up all ranks' partial sums. It is collective.
  template <class Accumulator, class Consume>
  void add(const Partials<Accumulator>& partials, const Consume& consume) {
    ++traffic().allreduces;
    if (!mesh_.is_distributed()) return add_sets("sums: add", partials, consume);
    timer_->begin(stream_);
    add_sets("sums: add", partials, own_totals(partials));
    add_sets("sums: conclude", all_reduce<Accumulator>(partials.count), consume);
    timer_->end(stream_);
  }

  template <class Accumulator, class Consume, class T>
  void add(const Partials<Accumulator>& partials, const Consume& consume,
           const Rider<T, D>& rider) {
    if (!mesh_.is_distributed()) {
      rider.exchange(rider.fields);
      return add(partials, consume);
    }
#ifdef MINIAPP_GPU
    ++traffic().allreduces;
    const auto [packing, unpacking] = rider.exchange.hand_over(rider.fields, round_);
    timer_->begin(stream_);
    if (const auto places =
            messenger_->add_trailers(round_, reduction<Accumulator>(partials.count))) {
      using Trailers = ScatteredSets<Accumulator, most_direct_ranks>;
      const int ranks = mesh_.comm.size();
      add_sets("sums: add and pack", partials, Trailers{places->outgoing, ranks, partials.count},
               packing);
      send_round();
      add_sets("sums: conclude and unpack", Trailers{places->incoming, ranks, partials.count},
               consume, unpacking);
    } else {
      add_sets("sums: add and pack", partials, own_totals(partials), packing);
      add_sets("sums: conclude and unpack", all_reduce<Accumulator>(partials.count), consume,
               unpacking);
    }
    timer_->end(stream_);
#else
    rider.exchange.start(rider.fields);
    add(partials, consume);
    rider.exchange.finish();
#endif
  }

  /// Sums as `sum_over_cells` does, but consume(Terms<Count>) gets the totals. A rider may follow.
  template <std::size_t Count, class Body, class Consume, class... Riders>
  void add_cells(const char* name, const Body& body, const Consume& consume,
                 const Riders&... rider) {
    if (mesh_.options.reproducible) {
      add(sum_own_cells<ReproducibleSum, Count>(name, body), AsTerms<Count, Consume>{consume},
          rider...);
    } else {
      add(sum_own_cells<double, Count>(name, body), AsTerms<Count, Consume>{consume}, rider...);
    }
  }

  template <std::size_t Count, class Consume>
  struct AsTerms {
    template <class Accumulator>
    KOKKOS_FUNCTION void operator()(const Accumulator* totals) const {
      Terms<Count> values{};
      for (std::size_t k = 0; k < Count; ++k) values[k] = static_cast<double>(totals[k]);
      consume(values);
    }

    Consume consume;
  };

private:
  static constexpr std::size_t widest_accumulator = sizeof(ReproducibleSum);

  template <class Accumulator, std::size_t Count, class Body>
  Partials<Accumulator> sum_own_cells(const char* name, const Body& body) {
    using Totals = miniapp::detail::Totals<Accumulator, Count>;
    auto* totals = reinterpret_cast<Totals*>(of_cells_.data());
    miniapp::detail::sum_own_cells<Accumulator, Count>(
        name, mesh_, body, Kokkos::View<Totals, MemorySpace, Kokkos::MemoryUnmanaged>(totals));
    return {reinterpret_cast<const Accumulator*>(totals), 1, Count};
  }

  template <class Accumulator>
  StoreTotals<Accumulator> own_totals(const Partials<Accumulator>& partials) const {
    return {reinterpret_cast<Accumulator*>(mine_.data()), partials.count};
  }

  template <class Accumulator>
  [[nodiscard]] Reduction reduction(int count) const {
    return {mine_.data(), all_.data(), count, Summand::of<Accumulator>()};
  }

  void send_round() {
    messenger_->post(round_, stream_);
    messenger_->wait(round_);
    round_.sends.clear();
    round_.receives.clear();
    round_.reduction.reset();
  }

  /// Sends this rank's totals, with whatever else the round holds.
  template <class Accumulator>
  Partials<Accumulator> all_reduce(int count) {
    const int sets = messenger_->add_all_reduce(round_, reduction<Accumulator>(count));
    send_round();
    return {reinterpret_cast<const Accumulator*>(all_.data()), sets, count};
  }

  DecompositionOf<D> mesh_;
  std::shared_ptr<Messenger> messenger_;
  ExecutionSpace stream_ = run_stream();
  MessageBuffer of_cells_;
  MessageBuffer mine_;
  MessageBuffer all_;
  Round round_;
  std::unique_ptr<RoundTimer> timer_ = std::make_unique<RoundTimer>("allreduce");
};

using GlobalSums = GlobalSumsOf<2>;
using GlobalSums3 = GlobalSumsOf<3>;

}  // namespace miniapp::halo
