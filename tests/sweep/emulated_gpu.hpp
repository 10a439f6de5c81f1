#pragma once

// Runs the GPU forms of a pass on a CPU. Each thread is a coroutine.

#include <ucontext.h>

#include <array>
#include <cstring>
#include <functional>
#include <vector>

#include "miniapp/detail/core/runtime/backend.hpp"

namespace miniapp::test {

/// The threads of one block. A shuffle hands on to the next lane. Only a barrier hands on to the
/// next warp, so that a missing one gives wrong values.
template <int Lanes>
class EmulatedThreads {
public:
  static constexpr int lanes = Lanes;

  template <class T>
  static T from_lane(const T& value, int lane) {
    State& state = current();
    const int first = state.running - state.running % lanes;
    // Two sets of slots, since a lane offers its next value before all have taken this one.
    const int set = own().shuffles++ % 2;
    static_assert(sizeof(T) <= sizeof(Thread::offered[0]));
    std::memcpy(own().offered.at(set).data(), &value, sizeof(T));
    hand_on_to(first + (state.running + 1) % lanes);
    T taken;
    std::memcpy(static_cast<void*>(&taken), state.threads.at(first + lane).offered.at(set).data(),
                sizeof(T));
    return taken;
  }

  static void barrier() { hand_on_to((current().running + 1) % current().count); }

protected:
  static constexpr std::size_t stack_bytes = 1 << 17;

  struct Thread {
    ucontext_t context{};
    int shuffles = 0;
    std::array<std::array<char, 64>, 2> offered{};
    std::vector<char> stack = std::vector<char>(stack_bytes);
  };

  static Thread& own() { return current().threads.at(current().running); }

  /// Calls body(warp, lane) on every thread.
  static void run_block(int warps, const std::function<void(int, int)>& body) {
    State& state = current();
    state.body = body;
    state.count = warps * lanes;
    if (std::ssize(state.threads) < state.count) state.threads.resize(state.count);
    for (int k = 0; k < state.count; ++k) prepare(state.threads[k]);
    // Threads hand on to each other, and come back here only as they end.
    for (state.running = 0; state.running < state.count; ++state.running) {
      swapcontext(&state.scheduler, &own().context);
    }
  }

private:
  struct State {
    std::function<void(int, int)> body;
    int count = 0;
    int running = 0;
    ucontext_t scheduler{};
    std::vector<Thread> threads;
  };

  static State& current() {
    static State state;
    return state;
  }

  static void hand_on_to(int thread) {
    ucontext_t& leaving = own().context;
    current().running = thread;
    swapcontext(&leaving, &own().context);
  }

  static void run_thread() { current().body(current().running / lanes, current().running % lanes); }

  [[gnu::noinline]] static void prepare(Thread& thread) {
    thread.shuffles = 0;
    getcontext(&thread.context);
    thread.context.uc_stack.ss_sp = thread.stack.data();
    thread.context.uc_stack.ss_size = stack_bytes;
    thread.context.uc_link = &current().scheduler;
    makecontext(&thread.context, run_thread, 0);
  }
};

/// Stands in for `DeviceWarps`.
template <int Lanes>
struct EmulatedWarps : EmulatedThreads<Lanes> {
  static int multiprocessors() { return 1; }

  template <int ResidentWarps, class Body>
  static void launch(const char* /*name*/, int warps, const Body& body,
                     const ExecutionSpace& /*stream*/) {
    for (int warp = 0; warp < warps; ++warp) {
      EmulatedWarps::run_block(1, [&](int /*only*/, int lane) { body(warp, lane); });
    }
  }
};

/// Stands in for `DeviceBlocks`. Shared memory starts as NaN.
template <int Lanes>
struct EmulatedBlocks : EmulatedThreads<Lanes> {
  static constexpr int most_shared_bytes = 227 * 1024;
  static constexpr char nan_byte = ~0;

  static int multiprocessors() { return 2; }

  template <int Warps, class Body>
  static void launch(const char* /*name*/, int blocks, int shared_bytes, const Body& body,
                     const ExecutionSpace& /*stream*/) {
    for (int block = 0; block < blocks; ++block) {
      std::vector<char> shared(shared_bytes, nan_byte);
      EmulatedBlocks::run_block(
          Warps, [&](int warp, int lane) { body(block, warp, lane, shared.data()); });
    }
  }
};

}  // namespace miniapp::test
