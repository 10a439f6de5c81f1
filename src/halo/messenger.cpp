#include "halo/messenger.hpp"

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

int Messenger::most_sets() const {
  return sends_sums_directly_ || gathers(Summand::of<ExactSum>()) ? comm_.size() : 1;
}

const ExecutionSpace& Messenger::second_stream() {
  if (!second_stream_) second_stream_.emplace();
  return second_stream_->space();
}

std::shared_ptr<Messenger> messenger_of(const Decomposition& decomposition) {
  const ParallelOptions& options = decomposition.options;
  if (options.messenger && options.messenger->transport() == options.transport &&
      options.messenger->comm().handle() == decomposition.comm.handle()) {
    return options.messenger;
  }
  return make_mpi_messenger(decomposition.comm, options.transport == Transport::device
                                                    ? Transport::device
                                                    : Transport::host);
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
