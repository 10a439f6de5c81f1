#pragma once

// The interface that every transport implements.

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "miniapp/detail/core/mesh/decomposition.hpp"
#include "miniapp/detail/halo/transport/stream.hpp"

namespace miniapp::halo {

struct Message {
  /// The buffer of a halo's message has room for so many bytes of sums behind it.
  static constexpr std::size_t most_trailer_bytes = 256;

  [[nodiscard]] std::size_t trailer_offset() const {
    return round_up(static_cast<Index>(bytes), Index{16});
  }
  [[nodiscard]] std::size_t room() const { return trailer_offset() + most_trailer_bytes; }

  int peer;
  void* data;
  std::size_t bytes;
};

/// An all-reduce. It leaves in `all` one or more sets of `count` items, which are still to be added
/// in their order. Every rank gets the same bits.
struct Reduction {
  void* mine;
  void* all;
  int count;
  Summand summand;
};

/// Messages that travel together. The k-th that a rank sends to a peer is the k-th that the peer
/// receives from it.
struct Round {
  std::vector<Message> sends;
  std::vector<Message> receives;
  std::optional<Reduction> reduction;

  /// These belong to the messenger while the round is under way.
  Event ready;
  std::vector<MpiHandle> requests;
};

/// Sending sums to every rank shares one kernel with the halos, and is quicker than a collective
/// until the ranks are more than this.
inline constexpr int most_direct_ranks = 16;

/// Where the sums for each rank leave from, and where that rank's arrive.
struct SumPlaces {
  std::array<void*, most_direct_ranks> outgoing{};
  std::array<void*, most_direct_ranks> incoming{};
};

/// Moves rounds between ranks in stream order. All ranks post their rounds in the same order.
class Messenger {
public:
  Messenger(const Messenger&) = delete;
  Messenger& operator=(const Messenger&) = delete;
  virtual ~Messenger() = default;

  /// The round leaves once the stream has done what it holds now.
  virtual void post(Round& round, const ExecutionSpace& stream) = 0;
  /// Work that is queued in that stream after this call sees what has arrived.
  virtual void wait(Round& round) = 0;

  /// Makes an all-reduce a part of the round, and returns how many sets of items it leaves.
  int add_all_reduce(Round& round, const Reduction& reduction) const;
  /// The same for a round that holds a halo exchange, with the sums as trailers of its messages:
  /// NCCL would send two messages to one peer in turn. Nothing if they cannot travel so.
  std::optional<SumPlaces> add_trailers(Round& round, const Reduction& reduction) const;
  /// The most sets that any all-reduce leaves.
  [[nodiscard]] int most_sets() const;

  [[nodiscard]] Transport transport() const { return transport_; }
  /// Whether `wait` returns at once, so that the host can queue many rounds ahead of the device.
  [[nodiscard]] bool runs_on_device() const { return transport_ == Transport::nccl; }
  [[nodiscard]] const Communicator& comm() const { return comm_; }
  /// The stream for rounds that overlap the run's kernels.
  const ExecutionSpace& second_stream();

protected:
  /// Up to `most_ranks_for_direct_sums`, every rank sends its sums to every rank, itself included.
  Messenger(Communicator comm, Transport transport, int most_ranks_for_direct_sums)
      : comm_(std::move(comm)),
        transport_(transport),
        sends_sums_directly_(comm_.size() <=
                             std::min(most_ranks_for_direct_sums, most_direct_ranks)) {}

  /// Whether a round's reduction gathers the ranks' items, and so leaves a set for each.
  [[nodiscard]] virtual bool gathers(const Summand& summand) const = 0;

private:
  Communicator comm_;
  Transport transport_;
  bool sends_sums_directly_;
  std::optional<PriorityStream> second_stream_;
};

/// For the transports `host` and `device`. A lone rank sends its sums to itself.
std::shared_ptr<Messenger> make_mpi_messenger(const Communicator& comm, Transport transport,
                                              int most_ranks_for_direct_sums = 1);

/// Collective; it throws on all ranks if NCCL or RCCL cannot be used.
std::shared_ptr<Messenger> make_nccl_messenger(const Communicator& comm, bool gpus_are_shared,
                                               int most_ranks_for_direct_sums = most_direct_ranks);

/// The run's messenger or, for a decomposition on other ranks than the run's, one through MPI.
std::shared_ptr<Messenger> messenger_of(const Communicator& comm, const ParallelOptions& options);

template <int D = 2>
std::shared_ptr<Messenger> messenger_of(const DecompositionOf<D>& decomposition) {
  return messenger_of(decomposition.comm, decomposition.options);
}

/// Memory for messages, either on the device or pinned on the host, where kernels reach it too.
class MessageBuffer {
public:
  MessageBuffer() = default;
  MessageBuffer(std::size_t bytes, bool on_device);

  [[nodiscard]] char* data() const { return pinned_.size() > 0 ? pinned_.data() : device_.data(); }

private:
  Kokkos::View<char*, MemorySpace> device_;
  Kokkos::View<char*, PinnedSpace> pinned_;
};

}  // namespace miniapp::halo
