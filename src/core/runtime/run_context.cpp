#include "miniapp/detail/core/runtime/run_context.hpp"

#include <atomic>
#include <utility>

#include "miniapp/detail/core/mesh/field_pool.hpp"

namespace miniapp {
namespace {

thread_local RunContext* of_this_thread = nullptr;
std::atomic<RunContext*> for_worker_threads = nullptr;

}  // namespace

RunContext& this_run() {
  if (of_this_thread != nullptr) return *of_this_thread;
  if (RunContext* served = for_worker_threads) return *served;
  static RunContext of_program;
  return of_program;
}

FieldPool* active_field_pool() { return this_run().field_pool; }

ActiveRun::ActiveRun(RunContext& context) : outer_(std::exchange(of_this_thread, &context)) {
  for_worker_threads = &context;
}

ActiveRun::~ActiveRun() {
  RunContext* ending = std::exchange(of_this_thread, outer_);
  for_worker_threads.compare_exchange_strong(ending, outer_);
}

}  // namespace miniapp
