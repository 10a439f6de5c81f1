#include "miniapp/detail/halo/transport/messenger.hpp"

#include <algorithm>

namespace miniapp::halo {

int Messenger::add_all_reduce(Round& round, const Reduction& reduction) const {
  if (!sends_sums_directly_) {
    round.reduction = reduction;
    return gathers(reduction.summand) ? comm_.size() : 1;
  }
  const std::size_t bytes = reduction.count * reduction.summand.bytes;
  for (int peer = 0; peer < comm_.size(); ++peer) {
    round.sends.push_back({peer, reduction.mine, bytes});
    round.receives.push_back({peer, static_cast<char*>(reduction.all) + peer * bytes, bytes});
  }
  return comm_.size();
}

std::optional<SumPlaces> Messenger::add_trailers(Round& round, const Reduction& reduction) const {
  const std::size_t bytes = reduction.count * reduction.summand.bytes;
  if (!sends_sums_directly_ || bytes > Message::most_trailer_bytes) return std::nullopt;
  // Ranks that exchange a halo both send and receive, so the two ends agree on each message.
  const auto place_in = [&](std::vector<Message>& messages, int peer, void* alone) -> void* {
    const auto halo = std::ranges::find(messages, peer, &Message::peer);
    if (halo == messages.end()) return messages.emplace_back(Message{peer, alone, bytes}).data;
    const std::size_t offset = halo->trailer_offset();
    halo->bytes = offset + bytes;
    return static_cast<char*>(halo->data) + offset;
  };
  SumPlaces places;
  for (int peer = 0; peer < comm_.size(); ++peer) {
    places.outgoing.at(peer) = place_in(round.sends, peer, reduction.mine);
    places.incoming.at(peer) =
        place_in(round.receives, peer, static_cast<char*>(reduction.all) + peer * bytes);
  }
  return places;
}

int Messenger::most_sets() const {
  return sends_sums_directly_ || gathers(Summand::of<ReproducibleSum>()) ? comm_.size() : 1;
}

const ExecutionSpace& Messenger::second_stream() {
  if (!second_stream_) second_stream_.emplace();
  return second_stream_->space();
}

std::shared_ptr<Messenger> messenger_of(const Communicator& comm, const ParallelOptions& options) {
  if (options.messenger && options.messenger->transport() == options.transport &&
      options.messenger->comm().handle() == comm.handle()) {
    return options.messenger;
  }
  return make_mpi_messenger(
      comm, options.transport == Transport::device ? Transport::device : Transport::host);
}

MessageBuffer::MessageBuffer(std::size_t bytes, bool on_device) {
  if (bytes == 0) return;
  if (on_device) {
    device_ = Kokkos::View<char*, MemorySpace>("message buffer", bytes);
  } else {
    pinned_ = Kokkos::View<char*, PinnedSpace>("message buffer", bytes);
  }
}

}  // namespace miniapp::halo
