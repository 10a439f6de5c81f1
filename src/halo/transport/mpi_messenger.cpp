// The transports `host` and `device`. MPI knows no streams, so the host waits once in each round,
// for the kernel that has packed it.

#include <mpi.h>

#include <cstring>

#include "miniapp/detail/core/runtime/run_context.hpp"
#include "miniapp/detail/halo/transport/messenger.hpp"

namespace miniapp::halo {
namespace {

class MpiMessenger : public Messenger {
public:
  MpiMessenger(const Communicator& comm, Transport transport, int most_ranks_for_direct_sums)
      : Messenger(comm, transport, most_ranks_for_direct_sums) {}

  /// A GPU's round is held until the next `wait`, so that the kernels that overlap it can be
  /// launched before the host blocks.
  void post(Round& round, const ExecutionSpace& stream) override {
    round.ready.record(stream);
    this_run().held_rounds.push_back(&round);
    if (!on_gpu) send_held_rounds();
  }

  void wait(Round& round) override {
    send_held_rounds();
    if (round.reduction) {
      const auto& [mine, all, count, summand] = *round.reduction;
      std::memcpy(all, mine, count * summand.bytes);
      comm().sum_untimed(all, count, summand);
    }
    requests_.assign(round.requests.begin(), round.requests.end());
    MPI_Waitall(mpi_count(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
    round.requests.clear();
  }

private:
  [[nodiscard]] bool gathers(const Summand& /*summand*/) const override { return false; }

  void send_held_rounds() {
    constexpr int tag = 0;
    // Every item is a whole number of 32-bit words, which allows messages of up to 8 GiB.
    const auto words = [](const Message& message) { return mpi_count(message.bytes / 4); };
    std::vector<Round*>& held = this_run().held_rounds;
    MPI_Request request{};
    for (Round* round : held) {
      round->ready.wait();
      for (const Message& message : round->receives) {
        MPI_Irecv(message.data, words(message), MPI_UINT32_T, message.peer, tag, comm().handle(),
                  &request);
        round->requests.emplace_back(request);
      }
      for (const Message& message : round->sends) {
        MPI_Isend(message.data, words(message), MPI_UINT32_T, message.peer, tag, comm().handle(),
                  &request);
        round->requests.emplace_back(request);
      }
    }
    held.clear();
  }

  /// It is a member so that a wait allocates nothing.
  std::vector<MPI_Request> requests_;
};

}  // namespace

std::shared_ptr<Messenger> make_mpi_messenger(const Communicator& comm, Transport transport,
                                              int most_ranks_for_direct_sums) {
  return std::make_shared<MpiMessenger>(comm, transport, most_ranks_for_direct_sums);
}

}  // namespace miniapp::halo
