#include "miniapp/detail/core/runtime/error.hpp"
#include "miniapp/detail/halo/transport/messenger.hpp"

namespace miniapp::halo {

std::shared_ptr<Messenger> make_nccl_messenger(const Communicator& /*comm*/,
                                               bool /*gpus_are_shared*/,
                                               int /*most_ranks_for_direct_sums*/) {
  throw RunError("this build has no NCCL");
}

}  // namespace miniapp::halo
