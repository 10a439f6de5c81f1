#include "miniapp/detail/halo/exchange.hpp"

#include <fmt/format.h>

#include <stdexcept>
#include <string>

#include "miniapp/detail/core/runtime/timers.hpp"
#include "miniapp/detail/halo/transport/messenger.hpp"
#include "miniapp/detail/halo/transport/round_timer.hpp"

namespace miniapp::halo {
namespace {

Patch patch_of(const Box& from, const Box& to, bool is_discarded = false) {
  const auto corner = [](const Box& box) {
    return Patch::Corner{static_cast<int>(box.x0), static_cast<int>(box.y0)};
  };
  return {corner(from), corner(to), static_cast<int>(from.width()), static_cast<int>(from.height()),
          is_discarded};
}

/// Whether cells go through the transport. Otherwise they stay on this rank, and are copied.
bool travels(const Transfer& transfer, const Decomposition& mesh) {
  return transfer.peer != mesh.comm.rank() || mesh.options.loopback;
}

/// What a rank copies to itself, across a periodic edge for instance.
Patches own_patches(const Routes& routes, const Decomposition& mesh, int fields) {
  std::vector<Patch> patches;
  auto receive = routes.receives.begin();
  for (const Transfer& send : routes.sends) {
    if (travels(send, mesh)) continue;
    while (travels(*receive, mesh)) ++receive;
    patches.push_back(patch_of(send.cells, (receive++)->cells));
  }
  return {std::move(patches), fields};
}

Routes routes_of(const Decomposition& mesh, int depth, Corners corners) {
  return mesh.options.loopback
             ? loopback_routes(mesh.cells(), mesh.periodic, depth, corners)
             : halo_routes(mesh.partition, mesh.periodic, mesh.comm.rank(), depth, corners);
}

std::string cells_text(const Box& box) {
  return fmt::format("[{}, {}) × [{}, {})", box.x0, box.x1, box.y0, box.y1);
}

template <class T>
void require_fit(const std::vector<Field<T>>& fields, int count, const Box& owned, int depth) {
  if (std::ssize(fields) != count) {
    std::string names;
    for (const Field<T>& field : fields) names += fmt::format(" '{}'", field.name());
    throw std::invalid_argument(fmt::format(
        "an exchange that was made for {} field(s) was given {}:{}", count, fields.size(), names));
  }
  for (const Field<T>& field : fields) {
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
template <class T>
class Mailbox {
public:
  Mailbox(const std::vector<Transfer>& transfers, const Decomposition& mesh, int fields,
          Transport transport) {
    std::vector<Patch> list;
    std::vector<std::size_t> starts;
    for (const Transfer& transfer : transfers) {
      if (!travels(transfer, mesh)) continue;
      if (messages.empty() || messages.back().peer != transfer.peer) {
        starts.push_back(messages.empty() ? 0 : starts.back() + messages.back().room());
        messages.push_back({transfer.peer, nullptr, 0});
      }
      list.push_back(patch_of(transfer.cells, transfer.cells, transfer.is_discarded));
      list.back().offset = mpi_count((starts.back() + messages.back().bytes) / sizeof(T));
      messages.back().bytes += transfer.cells.cells() * fields * sizeof(T);
    }
    if (messages.empty()) return;
    patches = Patches(std::move(list), fields);
    // With the host transport, kernels pack straight into pinned memory: there is no second copy.
    memory_ = MessageBuffer(starts.back() + messages.back().room(), transport != Transport::host);
    for (std::size_t k = 0; k < messages.size(); ++k) messages[k].data = memory_.data() + starts[k];
  }

  [[nodiscard]] InBuffer<T> buffer() const { return {reinterpret_cast<T*>(memory_.data())}; }

  std::vector<Message> messages;
  Patches patches;

private:
  MessageBuffer memory_;
};

template <class T>
struct Exchange<T>::State {
  State(const Decomposition& mesh, const Routes& routes, int ghost_depth, int field_count)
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
    sources = InFields<T>(from);
    targets = InFields<T>(to, {reinterpret_cast<T*>(sink.data())});
    own.copy("halo: own cells", sources, targets, main_stream);
    for (const Box& ghosts : poisoned) {
      for (const Field<T>& field : to) poison(field.slab(ghosts));
    }
    traffic().halo_messages += std::ssize(round.sends);
    traffic().halo_bytes += outgoing.patches.values() * Index{sizeof(T)};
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
  Box source_cells;
  Box target_cells;
  Mailbox<T> outgoing;
  Mailbox<T> incoming;
  Patches own;
  MessageBuffer sink;
  /// Ghost cells, in global indices, that hold NaN until they are unpacked.
  std::vector<Box> poisoned;
  InFields<T> sources;
  InFields<T> targets;
  Round round;
  Event link;
  RoundTimer timer{"halo"};
  bool is_under_way = false;
};

template <class T>
Exchange<T>::Exchange(const Decomposition& decomposition, int depth, Corners corners,
                      int field_count) {
  const Routes routes = routes_of(decomposition, depth, corners);
  state_ = std::make_unique<State>(decomposition, routes, depth, field_count);
  state_->source_cells = state_->target_cells = decomposition.owned();
  if (!decomposition.options.poison_ghosts) return;
  const Box owned = decomposition.owned();
  for (const Transfer& receive : routes.receives) {
    if (!travels(receive, decomposition) || receive.is_discarded) continue;
    state_->poisoned.push_back(receive.cells.shifted(owned.x0, owned.y0));
  }
}

template <class T>
Exchange<T>::Exchange(const Decomposition& from, const Decomposition& to, int field_count,
                      int depth)
    : state_(std::make_unique<State>(
          to.options.loopback ? to : from,
          redistribution_routes(from.partition, to.partition, from.comm.rank(), depth), depth,
          field_count)) {
  state_->source_cells = from.owned();
  state_->target_cells = to.owned();
}

template <class T>
Exchange<T>::Exchange(Exchange&& other) noexcept = default;
template <class T>
Exchange<T>& Exchange<T>::operator=(Exchange&& other) noexcept = default;
template <class T>
Exchange<T>::~Exchange() = default;

template <class T>
void Exchange<T>::operator()(const Fields& sources, const Fields& targets) {
  State& state = *state_;
  state.prepare(sources, targets);
  if (!state.has_messages()) return;
  state.pack(state.main_stream);
  state.messenger->post(state.round, state.main_stream);
  state.unpack(state.main_stream);
}

template <class T>
void Exchange<T>::start(const Fields& sources, const Fields& targets) {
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

template <class T>
void Exchange<T>::finish() {
  finish([](const ExecutionSpace& /*stream*/) {});
}

template <class T>
void Exchange<T>::finish(const std::function<void(const ExecutionSpace&)>& work) {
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

template <class T>
auto Exchange<T>::hand_over(const Fields& fields, Round& round) -> Parts {
  State& state = *state_;
  state.prepare(fields, fields);
  round.sends.insert(round.sends.end(), state.round.sends.begin(), state.round.sends.end());
  round.receives.insert(round.receives.end(), state.round.receives.begin(),
                        state.round.receives.end());
  return {state.outgoing.patches.copier(state.sources, state.outgoing.buffer()),
          state.incoming.patches.copier(state.incoming.buffer(), state.targets)};
}

template class Exchange<float>;
template class Exchange<double>;

}  // namespace miniapp::halo
