#include "halo/exchange.hpp"

#include <stdexcept>

#include "core/timers.hpp"
#include "halo/packing.hpp"

namespace miniapp::halo {
namespace {

/// Everything that goes one way between this rank and the others.
template <class T>
class Mailbox {
public:
  struct Message {
    int peer;
    Index offset;
    Index count;
  };

  Mailbox(const std::vector<Transfer>& transfers, const Decomposition& decomposition, int fields) {
    std::vector<Patch> remote;
    Index total = 0;
    for (const Transfer& transfer : transfers) {
      if (transfer.peer == decomposition.comm.rank()) continue;
      remote.push_back({transfer.cells, transfer.cells});
      if (messages.empty() || messages.back().peer != transfer.peer) {
        messages.push_back({transfer.peer, total, 0});
      }
      messages.back().count += transfer.cells.cells() * fields;
      total += transfer.cells.cells() * fields;
    }
    if (remote.empty()) return;
    patches = Patches(std::move(remote));
    // With the host transport, kernels pack straight into pinned memory: there is no second copy.
    if (decomposition.options.transport == Transport::device) {
      on_device_ = Kokkos::View<T*, MemorySpace>("halo buffer", total);
      buffer = {on_device_.data(), fields};
    } else {
      pinned_ = Kokkos::View<T*, PinnedSpace>("halo buffer", total);
      buffer = {pinned_.data(), fields};
    }
  }

  std::vector<Message> messages;
  Patches patches;
  InBuffer<T> buffer{};

private:
  Kokkos::View<T*, MemorySpace> on_device_;
  Kokkos::View<T*, PinnedSpace> pinned_;
};

/// What a rank sends to itself, across a periodic edge for instance.
Patches own_patches(const Routes& routes, int rank) {
  std::vector<Patch> patches;
  for (const Transfer& send : routes.sends) {
    if (send.peer == rank) patches.push_back({send.cells, {}});
  }
  std::size_t next = 0;
  for (const Transfer& receive : routes.receives) {
    if (receive.peer == rank) patches.at(next++).to = receive.cells;
  }
  return Patches(std::move(patches));
}

}  // namespace

template <class T>
struct Exchange<T>::State {
  State(const Decomposition& decomposition, const Routes& routes, int ghost_depth, int field_count)
      : comm(decomposition.comm),
        depth(ghost_depth),
        fields(field_count),
        outgoing(routes.sends, decomposition, fields),
        incoming(routes.receives, decomposition, fields),
        own(own_patches(routes, comm.rank())) {
    if (!decomposition.options.poison_ghosts || depth == 0) return;
    const Box owned = decomposition.owned();
    for (const Transfer& receive : routes.receives) {
      if (receive.peer != comm.rank())
        poisoned.push_back(receive.cells.shifted(owned.x0, owned.y0));
    }
  }

  void post_messages() {
    constexpr int tag = 0;
    MPI_Datatype type = std::is_same_v<T, float> ? MPI_FLOAT : MPI_DOUBLE;
    for (const auto& message : incoming.messages) {
      MPI_Irecv(incoming.buffer.data + message.offset, mpi_count(message.count), type, message.peer,
                tag, comm.handle(), &requests.emplace_back());
    }
    for (const auto& message : outgoing.messages) {
      MPI_Isend(outgoing.buffer.data + message.offset, mpi_count(message.count), type, message.peer,
                tag, comm.handle(), &requests.emplace_back());
      ++traffic().halo_messages;
      traffic().halo_bytes += message.count * Index{sizeof(T)};
    }
  }

  Communicator comm;
  int depth;
  int fields;
  Mailbox<T> outgoing;
  Mailbox<T> incoming;
  Patches own;
  /// Ghost cells, in global indices, that hold NaN between the two halves.
  std::vector<Box> poisoned;
  InFields<T, most_fields> targets;
  std::vector<MPI_Request> requests;
};

template <class T>
Exchange<T>::Exchange(const Decomposition& decomposition, int depth, Corners corners,
                      int field_count)
    : state_(std::make_unique<State>(decomposition,
                                     halo_routes(decomposition.partition, decomposition.periodic,
                                                 decomposition.comm.rank(), depth, corners),
                                     depth, field_count)) {}

template <class T>
Exchange<T>::Exchange(const Decomposition& from, const Decomposition& to, int field_count)
    : state_(std::make_unique<State>(
          from, redistribution_routes(from.partition, to.partition, from.comm.rank()), 0,
          field_count)) {}

template <class T>
Exchange<T>::Exchange(Exchange&& other) noexcept = default;
template <class T>
Exchange<T>& Exchange<T>::operator=(Exchange&& other) noexcept = default;
template <class T>
Exchange<T>::~Exchange() = default;

template <class T>
void Exchange<T>::start(const Fields& sources, const Fields& targets) {
  State& state = *state_;
  const auto too_narrow = [&](const Field<T>& field) { return field.halo() < state.depth; };
  if (std::ssize(sources) != state.fields || std::ssize(targets) != state.fields ||
      std::any_of(targets.begin(), targets.end(), too_narrow)) {
    throw std::logic_error("these fields do not fit the exchange");
  }
  const InFields<T, most_fields> from(sources);
  state.targets = InFields<T, most_fields>(targets);
  state.own.copy("halo: own cells", state.fields, from, state.targets);
  if (state.outgoing.messages.empty() && state.incoming.messages.empty()) return;

  for (const Box& ghosts : state.poisoned) {
    for (const Field<T>& field : targets) poison(field.slab(ghosts));
  }
  // Earlier kernels are not the halo's cost.
  ExecutionSpace().fence();
  const Timed timed("halo");
  state.outgoing.patches.copy("halo: pack", state.fields, from, state.outgoing.buffer);
  ExecutionSpace().fence();
  state.post_messages();
}

template <class T>
void Exchange<T>::finish() {
  State& state = *state_;
  if (state.requests.empty()) return;
  const Timed timed("halo");
  MPI_Waitall(mpi_count(state.requests.size()), state.requests.data(), MPI_STATUSES_IGNORE);
  state.requests.clear();
  state.incoming.patches.copy("halo: unpack", state.fields, state.incoming.buffer, state.targets);
}

template class Exchange<float>;
template class Exchange<double>;

}  // namespace miniapp::halo
