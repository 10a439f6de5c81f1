#include "miniapp/detail/core/runtime/launch_graph.hpp"

#include <stdexcept>
#include <tuple>

#include "miniapp/detail/core/runtime/device.hpp"
#include "miniapp/detail/core/runtime/gpu_runtime.hpp"

namespace miniapp::device {

#ifdef MINIAPP_GPU

namespace {

using Graph = MINIAPP_GPU_API(Graph_t);
using ExecutableGraph = MINIAPP_GPU_API(GraphExec_t);

Graph captured(const std::function<void()>& launch) {
  const auto stream = native_stream(run_stream());
  // The other modes forbid the allocation of no bytes that Kokkos makes for each launch of teams.
  check(MINIAPP_GPU_API(StreamBeginCapture)(stream, MINIAPP_GPU_API(StreamCaptureModeRelaxed)));
  Graph graph{};
  try {
    launch();
  } catch (...) {
    std::ignore = MINIAPP_GPU_API(StreamEndCapture)(stream, &graph);
    throw;
  }
  check(MINIAPP_GPU_API(StreamEndCapture)(stream, &graph));
  return graph;
}

}  // namespace

// A capture must not wait for the device, as Kokkos does for a tool and with cudaMallocAsync.
bool LaunchGraph::is_worthwhile() {
#ifdef KOKKOS_ENABLE_IMPL_CUDA_MALLOC_ASYNC
  return false;
#else
  return concurrent_runs() > 1 && !Kokkos::Tools::profileLibraryLoaded();
#endif
}

LaunchGraph::LaunchGraph(const std::function<void()>& launch) {
  const Graph graph = captured(launch);
  ExecutableGraph executable{};
  const auto code = MINIAPP_GPU_API(GraphInstantiateWithFlags)(&executable, graph, 0);
  check(MINIAPP_GPU_API(GraphDestroy)(graph));
  check(code);
  handle_ = {executable,
             [](ExecutableGraph owned) { std::ignore = MINIAPP_GPU_API(GraphExecDestroy)(owned); }};
}

void LaunchGraph::launch() const {
  check(MINIAPP_GPU_API(GraphLaunch)(static_cast<ExecutableGraph>(handle_.get()),
                                     native_stream(run_stream())));
}

#else

bool LaunchGraph::is_worthwhile() { return false; }

LaunchGraph::LaunchGraph(const std::function<void()>& /*launch*/) {
  throw std::logic_error("only a GPU's launches can be captured");
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static)
void LaunchGraph::launch() const {}

#endif

}  // namespace miniapp::device
