#pragma once

#include <ucontext.h>

#include <array>
#include <cstring>
#include <functional>
#include <vector>

#include "miniapp/detail/core/runtime/backend.hpp"

namespace miniapp::test {

/// Runs the GPU form of a pass on a CPU. Each lane is a coroutine, and a shuffle is a turn.
template <int Lanes>
class EmulatedWarps {
public:
  static constexpr int lanes = Lanes;
  static int multiprocessors() { return 1; }

  template <class T>
  static T from_lane(const T& value, int lane) {
    State& state = current();
    // Two sets of slots, since a lane offers its next value before all have taken this one.
    auto& slots = state.offered.at(state.shuffles.at(state.lane)++ % 2);
    static_assert(sizeof(T) <= sizeof(slots[0]));
    std::memcpy(slots.at(state.lane).data(), &value, sizeof(T));
    ucontext_t& own = state.contexts.at(state.lane);
    state.lane = (state.lane + 1) % lanes;
    swapcontext(&own, &state.contexts.at(state.lane));
    T taken;
    std::memcpy(static_cast<void*>(&taken), slots.at(lane).data(), sizeof(T));
    return taken;
  }

  template <int ResidentWarps, class Body>
  static void launch(const char* /*name*/, int warps, const Body& body,
                     const ExecutionSpace& /*stream*/) {
    for (int warp = 0; warp < warps; ++warp) {
      run_warp([&](int lane) { body(warp, lane); });
    }
  }

private:
  static constexpr std::size_t stack_bytes = 1 << 17;

  struct State {
    std::function<void(int)> body;
    int lane = 0;
    ucontext_t scheduler{};
    std::array<ucontext_t, lanes> contexts{};
    std::array<int, lanes> shuffles{};
    std::array<std::array<std::array<char, 32>, lanes>, 2> offered{};
    std::vector<char> stacks = std::vector<char>(lanes * stack_bytes);
  };

  static State& current() {
    static State state;
    return state;
  }

  static void run_lane() { current().body(current().lane); }

  [[gnu::noinline]] static void prepare(ucontext_t& context, char* stack) {
    getcontext(&context);
    context.uc_stack.ss_sp = stack;
    context.uc_stack.ss_size = stack_bytes;
    context.uc_link = &current().scheduler;
    makecontext(&context, run_lane, 0);
  }

  static void run_warp(const std::function<void(int)>& body) {
    State& state = current();
    state.body = body;
    state.shuffles = {};
    for (int lane = 0; lane < lanes; ++lane) {
      prepare(state.contexts.at(lane), &state.stacks[lane * stack_bytes]);
    }
    // Lanes hand on to each other, and come back here only as they end.
    for (state.lane = 0; state.lane < lanes; ++state.lane) {
      swapcontext(&state.scheduler, &state.contexts.at(state.lane));
    }
  }
};

}  // namespace miniapp::test
