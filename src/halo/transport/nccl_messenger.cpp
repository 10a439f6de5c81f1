// The transport `nccl`, through NVIDIA's NCCL or AMD's RCCL. A round is one group of calls in a
// stream, and the host never waits for it.

#include <dlfcn.h>

#include <cstdlib>

#include "miniapp/detail/core/runtime/gpu_runtime.hpp"
#include "miniapp/detail/halo/transport/messenger.hpp"
#include "miniapp/detail/halo/transport/watchdog.hpp"
#include "nccl_location.hpp"

namespace miniapp::halo {
namespace {

/// The library is loaded only when it is needed: it is so large that linking it would slow the
/// start of every run.
class Nccl {
  static void* open_library() {
    void* library = dlopen(MINIAPP_NCCL_LIBRARY, RTLD_NOW);
    if (library == nullptr) throw RunError(dlerror());
    return library;
  }

  template <class Function>
  Function find(const char* name) const {
    void* function = dlsym(library_, name);
    if (function == nullptr) throw RunError(dlerror());
    return reinterpret_cast<Function>(function);
  }

  void* library_ = open_library();

public:
#define MINIAPP_NCCL_FUNCTION(name) decltype(&::name) name = find<decltype(&::name)>(#name)
  MINIAPP_NCCL_FUNCTION(ncclAllGather);
  MINIAPP_NCCL_FUNCTION(ncclAllReduce);
  MINIAPP_NCCL_FUNCTION(ncclCommDestroy);
  MINIAPP_NCCL_FUNCTION(ncclCommGetAsyncError);
  MINIAPP_NCCL_FUNCTION(ncclCommInitRank);
  MINIAPP_NCCL_FUNCTION(ncclGetErrorString);
  MINIAPP_NCCL_FUNCTION(ncclGetUniqueId);
  MINIAPP_NCCL_FUNCTION(ncclGroupEnd);
  MINIAPP_NCCL_FUNCTION(ncclGroupStart);
  MINIAPP_NCCL_FUNCTION(ncclRecv);
  MINIAPP_NCCL_FUNCTION(ncclSend);
#undef MINIAPP_NCCL_FUNCTION

  void check(ncclResult_t result) const {
    if (result != ncclSuccess) throw RunError(fmt::format("NCCL: {}", ncclGetErrorString(result)));
  }
};

class NcclMessenger : public Messenger {
public:
  NcclMessenger(const Communicator& ranks, int most_ranks_for_direct_sums)
      : Messenger(ranks, Transport::nccl, most_ranks_for_direct_sums) {
    ncclUniqueId id{};
    ranks.share_failure([&] {
      nccl_.emplace();
      if (ranks.is_root()) nccl_->check(nccl_->ncclGetUniqueId(&id));
    });
    ranks.broadcast_value(id);
    ranks.share_failure(
        [&] { nccl_->check(nccl_->ncclCommInitRank(&handle_, ranks.size(), id, ranks.rank())); });
    watchdog_.emplace(ranks.rank(), std::chrono::milliseconds(500), [this] { return complaint(); });
  }

  ~NcclMessenger() override {
    watchdog_.reset();
    // Destroying waits for the peers, and a rank that is failing may be the only one here.
    if (std::uncaught_exceptions() == 0) nccl_->ncclCommDestroy(handle_);
  }

  void post(Round& round, const ExecutionSpace& space) override {
    const Nccl& nccl = *nccl_;
    const auto stream = static_cast<MINIAPP_GPU_API(Stream_t)>(native_handle(space));
    nccl.check(nccl.ncclGroupStart());
    for (const auto& [peer, data, bytes] : round.sends) {
      nccl.check(nccl.ncclSend(data, bytes, ncclChar, peer, handle_, stream));
    }
    for (const auto& [peer, data, bytes] : round.receives) {
      nccl.check(nccl.ncclRecv(data, bytes, ncclChar, peer, handle_, stream));
    }
    nccl.check(nccl.ncclGroupEnd());
    if (!round.reduction) return;
    const auto& [mine, all, count, summand] = *round.reduction;
    nccl.check(gathers(summand)
                   ? nccl.ncclAllGather(mine, all, count * summand.bytes, ncclChar, handle_, stream)
                   : nccl.ncclAllReduce(mine, all, count, ncclDouble, ncclSum, handle_, stream));
  }

  void wait(Round& /*round*/) override {}

private:
  /// NCCL can add only plain numbers.
  [[nodiscard]] bool gathers(const Summand& summand) const override { return !summand.is_double(); }

  /// A broken connection would leave the stream, and the host behind it, waiting for ever.
  [[nodiscard]] std::string complaint() const {
    ncclResult_t state = ncclSuccess;
    nccl_->ncclCommGetAsyncError(handle_, &state);
    return state == ncclSuccess ? "" : fmt::format("NCCL: {}", nccl_->ncclGetErrorString(state));
  }

  std::optional<Nccl> nccl_;
  ncclComm_t handle_{};
  std::optional<Watchdog> watchdog_;
};

}  // namespace

std::shared_ptr<Messenger> make_nccl_messenger(const Communicator& comm, bool gpus_are_shared,
                                               int most_ranks_for_direct_sums) {
  // NCCL refuses two ranks on one GPU, unless it takes them for different hosts.
  if (gpus_are_shared) {
    setenv("NCCL_HOSTID", fmt::format("miniapp rank {}", comm.rank()).c_str(), /*overwrite=*/0);
  }
  return std::make_shared<NcclMessenger>(comm, most_ranks_for_direct_sums);
}

}  // namespace miniapp::halo
