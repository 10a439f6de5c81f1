#include "miniapp/detail/halo/exchange.hpp"

#include <fmt/format.h>

#include <set>
#include <stdexcept>
#include <string>

#include "miniapp/detail/core/runtime/timers.hpp"
#include "miniapp/detail/halo/transport/messenger.hpp"
#include "miniapp/detail/halo/transport/round_timer.hpp"

namespace miniapp::halo {
namespace {

Patch patch_of(const Box3& from, const Box3& to, bool is_discarded = false) {
  const auto corner = [](const Box3& box) {
    return Patch::Corner{static_cast<int>(box.x0), static_cast<int>(box.y0),
                         static_cast<int>(box.z0)};
  };
  return {corner(from),
          corner(to),
          static_cast<int>(from.width()),
          static_cast<int>(from.height()),
          static_cast<int>(from.depth()),
          is_discarded};
}

/// Whether cells go through the transport. Otherwise they stay on this rank, and are copied.
template <int D>
bool travels(const TransferOf<D>& transfer, const DecompositionOf<D>& mesh) {
  return transfer.peer != mesh.comm.rank() || mesh.options.loopback;
}

/// What a rank copies to itself, across a periodic edge for instance.
template <int D>
Patches<D> own_patches(const RoutesOf<D>& routes, const DecompositionOf<D>& mesh, int fields) {
  std::vector<Patch> patches;
  auto receive = routes.receives.begin();
  for (const TransferOf<D>& send : routes.sends) {
    if (travels(send, mesh)) continue;
    while (travels(*receive, mesh)) ++receive;
    patches.push_back(patch_of(to_3d(send.cells), to_3d((receive++)->cells)));
  }
  return {std::move(patches), fields};
}

template <int D>
RoutesOf<D> routes_of(const DecompositionOf<D>& mesh, int depth, Corners corners) {
  return mesh.options.loopback
             ? loopback_routes(mesh.cells(), mesh.periodic, depth, corners)
             : halo_routes(mesh.partition, mesh.periodic, mesh.comm.rank(), depth, corners);
}

/// The messages of one exchange, and the cells in them.
struct Sent {
  Index messages = 0;
  Index cells = 0;
};

/// Counts what the rank would send for which a loopback run stands in.
template <int D>
Sent sent_by_middle_rank(const DecompositionOf<D>& mesh, int depth, Corners corners) {
  SplitOf<D> split;
  ExtentOf<D> cells = mesh.cells();
  int middle = 0;
  for (int axis = D - 1; axis >= 0; --axis) {
    split[axis] = mesh.options.loopback_split[axis];
    cells[axis] *= split[axis];
    middle = middle * split[axis] + split[axis] / 2;
  }
  const RoutesOf<D> routes =
      halo_routes(PartitionOf<D>(cells, split), mesh.periodic, middle, depth, corners);
  std::set<int> peers;
  Index sent_cells = 0;
  for (const TransferOf<D>& send : routes.sends) {
    if (send.peer == middle) continue;
    peers.insert(send.peer);
    sent_cells += send.cells.cells();
  }
  return {std::ssize(peers), sent_cells};
}

template <int D>
std::string cells_text(const BoxOf<D>& box) {
  std::string text;
  for (int axis = 0; axis < D; ++axis) {
    text += fmt::format("{}[{}, {})", axis > 0 ? " × " : "", box.low(axis), box.high(axis));
  }
  return text;
}

template <class T, int D>
void require_fit(const std::vector<Field<T, D>>& fields, int count, const BoxOf<D>& owned,
                 int depth) {
  if (std::ssize(fields) != count) {
    std::string names;
    for (const Field<T, D>& field : fields) names += fmt::format(" '{}'", field.name());
    throw std::invalid_argument(fmt::format(
        "an exchange that was made for {} field(s) was given {}:{}", count, fields.size(), names));
  }
  for (const Field<T, D>& field : fields) {
    const auto refuse = [&](const std::string& reason) {
      throw std::invalid_argument(
          fmt::format("the field '{}' does not fit the exchange: {}", field.name(), reason));
    };
    if (field.origin() == nullptr) refuse("it was never allocated");
    if (field.owned() != owned) {
      refuse(fmt::format("it belongs to another decomposition, with the cells {} in place of {}",
                         cells_text(field.owned()), cells_text(owned)));
    }
    if (field.halo() < depth) {
      refuse(fmt::format("its halo is {}, but the exchange fills {} layer(s) of ghost cells",
                         field.halo(), depth));
    }
  }
}

int checked_field_count(int count) {
  if (count <= most_fields) return count;
  throw std::invalid_argument(
      fmt::format("an exchange takes at most {} fields, not {}", most_fields, count));
}

}  // namespace

/// Everything that goes one way through the transport.
template <class T, int D>
class Mailbox {
public:
  Mailbox(const std::vector<TransferOf<D>>& transfers, const DecompositionOf<D>& mesh, int fields,
          Transport transport) {
    std::vector<Patch> list;
    std::vector<std::size_t> starts;
    for (const TransferOf<D>& transfer : transfers) {
      if (!travels(transfer, mesh)) continue;
      if (messages.empty() || messages.back().peer != transfer.peer) {
        starts.push_back(messages.empty() ? 0 : starts.back() + messages.back().room());
        messages.push_back({transfer.peer, nullptr, 0});
      }
      list.push_back(patch_of(to_3d(transfer.cells), to_3d(transfer.cells), transfer.is_discarded));
      list.back().offset = mpi_count((starts.back() + messages.back().bytes) / sizeof(T));
      messages.back().bytes += transfer.cells.cells() * fields * sizeof(T);
    }
    if (messages.empty()) return;
    patches = Patches<D>(std::move(list), fields);
    // With the host transport, kernels pack straight into pinned memory: there is no second copy.
    memory_ = MessageBuffer(starts.back() + messages.back().room(), transport != Transport::host);
    for (std::size_t k = 0; k < messages.size(); ++k) messages[k].data = memory_.data() + starts[k];
  }

  [[nodiscard]] InBuffer<T, D> buffer() const { return {reinterpret_cast<T*>(memory_.data())}; }

  std::vector<Message> messages;
  Patches<D> patches;

private:
  MessageBuffer memory_;
};

template <class T, int D>
struct Exchange<T, D>::State {
  State(const DecompositionOf<D>& mesh, const RoutesOf<D>& routes, int ghost_depth, int field_count)
      : messenger(messenger_of(mesh)),
        depth(ghost_depth),
        fields(checked_field_count(field_count)),
        outgoing(routes.sends, mesh, fields, messenger->transport()),
        incoming(routes.receives, mesh, fields, messenger->transport()),
        own(own_patches(routes, mesh, fields)),
        sink(mesh.options.loopback ? incoming.patches.values() * sizeof(T) : 0, true) {
    round.sends = outgoing.messages;
    round.receives = incoming.messages;
  }

  [[nodiscard]] bool has_messages() const {
    return !round.sends.empty() || !round.receives.empty();
  }

  /// Does all that needs no transport.
  void prepare(const Fields& from, const Fields& to) {
    require_fit(from, fields, source_cells, 0);
    require_fit(to, fields, target_cells, depth);
    sources = InFields<T, D>(from);
    targets = InFields<T, D>(to, {reinterpret_cast<T*>(sink.data())});
    own.copy("halo: own cells", sources, targets, main_stream);
    for (const BoxOf<D>& ghosts : poisoned) {
      for (const Field<T, D>& field : to) poison(field.slab(ghosts));
    }
    traffic().halo_messages += std::ssize(round.sends);
    traffic().halo_bytes += outgoing.patches.values() * Index{sizeof(T)};
    traffic().stand_in_messages += stood_in_for.messages;
    traffic().stand_in_bytes += stood_in_for.cells * fields * Index{sizeof(T)};
  }

  void pack(const ExecutionSpace& stream) {
    timer.begin(stream);
    outgoing.patches.copy("halo: pack", sources, outgoing.buffer(), stream);
  }

  void unpack(const ExecutionSpace& stream) {
    messenger->wait(round);
    incoming.patches.copy("halo: unpack", incoming.buffer(), targets, stream);
    timer.end(stream);
  }

  void let_follow(const ExecutionSpace& follower, const ExecutionSpace& leader) {
    link.record(leader);
    link.hold_back(follower);
  }

  std::shared_ptr<Messenger> messenger;
  ExecutionSpace main_stream = run_stream();
  int depth;
  int fields;
  BoxOf<D> source_cells;
  BoxOf<D> target_cells;
  Mailbox<T, D> outgoing;
  Mailbox<T, D> incoming;
  Patches<D> own;
  MessageBuffer sink;
  /// Ghost cells, in global indices, that hold NaN until they are unpacked.
  std::vector<BoxOf<D>> poisoned;
  InFields<T, D> sources;
  InFields<T, D> targets;
  Sent stood_in_for;
  Round round;
  Event link;
  RoundTimer timer{"halo"};
  bool is_under_way = false;
};

template <class T, int D>
Exchange<T, D>::Exchange(const DecompositionOf<D>& decomposition, int depth, Corners corners,
                         int field_count) {
  const RoutesOf<D> routes = routes_of(decomposition, depth, corners);
  state_ = std::make_unique<State>(decomposition, routes, depth, field_count);
  state_->source_cells = state_->target_cells = decomposition.owned();
  if (decomposition.options.loopback) {
    state_->stood_in_for = sent_by_middle_rank(decomposition, depth, corners);
  }
  if (!decomposition.options.poison_ghosts) return;
  const Box3 owned = to_3d(decomposition.owned());
  const ExtentOf<D> first_cell = from_3d<D>(Extent3{owned.x0, owned.y0, owned.z0});
  for (const TransferOf<D>& receive : routes.receives) {
    if (!travels(receive, decomposition) || receive.is_discarded) continue;
    state_->poisoned.push_back(receive.cells.moved(first_cell));
  }
}

template <class T, int D>
Exchange<T, D>::Exchange(const DecompositionOf<D>& from, const DecompositionOf<D>& to,
                         int field_count, int depth)
    : Exchange(from, to,
               redistribution_routes(from.partition, to.partition, from.comm.rank(), depth),
               field_count, depth) {}

template <class T, int D>
Exchange<T, D>::Exchange(const DecompositionOf<D>& from, const DecompositionOf<D>& to,
                         const RoutesOf<D>& routes, int field_count, int depth)
    : state_(std::make_unique<State>(to.options.loopback ? to : from, routes, depth, field_count)) {
  state_->source_cells = from.owned();
  state_->target_cells = to.owned();
}

template <class T, int D>
Exchange<T, D>::Exchange(Exchange&& other) noexcept = default;
template <class T, int D>
Exchange<T, D>& Exchange<T, D>::operator=(Exchange&& other) noexcept = default;
template <class T, int D>
Exchange<T, D>::~Exchange() = default;

template <class T, int D>
void Exchange<T, D>::operator()(const Fields& sources, const Fields& targets) {
  State& state = *state_;
  state.prepare(sources, targets);
  if (!state.has_messages()) return;
  state.pack(state.main_stream);
  state.messenger->post(state.round, state.main_stream);
  state.unpack(state.main_stream);
}

template <class T, int D>
void Exchange<T, D>::start(const Fields& sources, const Fields& targets) {
  State& state = *state_;
  state.prepare(sources, targets);
  if (!state.has_messages()) return;
  const ExecutionSpace& second = state.messenger->second_stream();
  state.let_follow(second, state.main_stream);
  state.pack(second);
  // The overlapping kernels wait for the packing, since they may overwrite the sources. That also
  // lets NCCL's kernel start before they fill the GPU.
  state.let_follow(state.main_stream, second);
  state.messenger->post(state.round, second);
  state.timer.begin_cover(state.main_stream);
  state.is_under_way = true;
}

template <class T, int D>
void Exchange<T, D>::finish() {
  finish([](const ExecutionSpace& /*stream*/) {});
}

template <class T, int D>
void Exchange<T, D>::finish(const std::function<void(const ExecutionSpace&)>& work) {
  State& state = *state_;
  if (!std::exchange(state.is_under_way, false)) return work(state.main_stream);
  const ExecutionSpace& second = state.messenger->second_stream();
  state.timer.end_cover(state.main_stream);
  // A kernel that reads the ghost cells too early must find the poison, and not win a race.
  if (!state.poisoned.empty()) state.let_follow(second, state.main_stream);
  state.unpack(second);
  work(second);
  state.let_follow(state.main_stream, second);
}

template <class T, int D>
auto Exchange<T, D>::hand_over(const Fields& fields, Round& round) -> Parts {
  State& state = *state_;
  state.prepare(fields, fields);
  round.sends.insert(round.sends.end(), state.round.sends.begin(), state.round.sends.end());
  round.receives.insert(round.receives.end(), state.round.receives.begin(),
                        state.round.receives.end());
  return {state.outgoing.patches.copier(state.sources, state.outgoing.buffer()),
          state.incoming.patches.copier(state.incoming.buffer(), state.targets)};
}

template class Exchange<float, 2>;
template class Exchange<double, 2>;
template class Exchange<float, 3>;
template class Exchange<double, 3>;

}  // namespace miniapp::halo
