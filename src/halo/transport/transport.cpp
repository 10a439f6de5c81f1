#include "miniapp/detail/halo/transport/transport.hpp"

#include "miniapp/detail/core/case/text.hpp"
#include "miniapp/detail/halo/global_sums.hpp"
#include "miniapp/detail/halo/transport/watchdog.hpp"

namespace miniapp::halo {
namespace {

/// A number that names a cell of a periodic mesh.
struct CellLabel {
  KOKKOS_FUNCTION double operator()(int i, int j, int k) const {
    const Index x = (owned.x0 + i + cells.x) % cells.x;
    const Index y = (owned.y0 + j + cells.y) % cells.y;
    const Index z = (owned.z0 + k + cells.z) % cells.z;
    return static_cast<double>(1 + (z * cells.y + y) * cells.x + x);
  }

  Box3 owned;
  Extent3 cells;
};

struct KeepTotal {
  KOKKOS_FUNCTION void operator()(const Terms<1>& totals) const { *total = totals[0]; }
  double* total;
};

/// Exchanges a halo and a sum among the run's neighbours, which also makes their connections.
bool delivers_intact(const Decomposition3& run) {
  // Messages of 24 KiB at the faces and under 3 KiB at the edges take the protocols for both long
  // and short ones.
  constexpr Index side = 32;
  constexpr int depth = 3;
  const Split3 split = run.partition.split();
  Decomposition3 mesh{run.comm,
                      Partition3(Extent3{side * split.x, side * split.y, side * split.z}, split),
                      {true, true, true},
                      run.options};
  mesh.options.poison_ghosts = mesh.options.reproducible = false;
  const CellLabel label{mesh.owned(), mesh.cells()};
  const Field<double, 3> field("transport test", mesh, depth);
  for_each_cell(
      "transport test: fill", mesh.local(),
      KOKKOS_LAMBDA(int i, int j, int k) { field(i, j, k) = label(i, j, k); });

  const Kokkos::View<double*, MemorySpace> findings("transport test", 2);
  Exchange<double, 3> exchange(mesh, depth, Corners::with);
  GlobalSums3(mesh, 1).add_cells<1>(
      "transport test: count",
      KOKKOS_LAMBDA(int /*i*/, int /*j*/, int /*k*/) { return Terms<1>{1}; },
      KeepTotal{findings.data()}, Rider<double, 3>{exchange, {field}});
  for_each_cell(
      "transport test: check", mesh.owned().empty() ? Box3{} : mesh.local().grown(depth),
      KOKKOS_LAMBDA(int i, int j, int k) {
        if (field(i, j, k) != label(i, j, k)) findings(1) = 1;
      });
  const std::vector<double> found = to_host(findings);
  return !mesh.comm.any(found[0] != static_cast<double>(box_of(mesh.cells()).cells()) ||
                        found[1] != 0);
}

/// All ranks have found that a transport does not work, so they can try another together.
struct Unusable : RunError {
  using RunError::RunError;
};

std::shared_ptr<Messenger> make_messenger(Transport transport, const Decomposition3& mesh) try {
  const Communicator& comm = mesh.comm;
  if (transport == Transport::nccl) {
    return make_nccl_messenger(comm, comm.any(mesh.options.ranks_on_device > 1));
  }
  if (transport == Transport::device) {
    const MessageBuffer probe(2 * sizeof(double), true);
    if (comm.any(!mpi_can_reach(reinterpret_cast<double*>(probe.data())))) {
      throw RunError("MPI cannot reach GPU memory");
    }
  }
  return make_mpi_messenger(comm, transport);
} catch (const Error& error) {
  throw Unusable(error.what());
}

/// A failure that only some ranks see leaves the others waiting, and so has to end the job.
ParallelOptions open_transport(Transport transport, Decomposition3 mesh) {
  const auto advice = [=](std::string_view failure) {
    return fmt::format(
        "the start-up test of the transport {} {}; choose another with "
        "parallel.transport",
        name_of(transport), failure);
  };
  const Watchdog deadline(mesh.comm.rank(), std::chrono::minutes(5),
                          [&] { return advice("has not ended after five minutes"); });
  mesh.options.transport = transport;
  mesh.options.messenger = make_messenger(transport, mesh);
  const Traffic before = traffic();
  bool works = true;
  try {
    works = !mesh.is_distributed() || delivers_intact(mesh);
  } catch (const Error& error) {
    throw RunError(advice(fmt::format("failed ({})", error.what())));
  }
  traffic() = before;
  if (!works) throw Unusable("its test messages arrived damaged");
  return mesh.options;
}

/// Why `auto` does not even try a transport; empty if it does.
std::string objection_to(Transport transport, const Decomposition3& mesh) {
  if (transport == Transport::nccl) {
    return mesh.comm.any(mesh.options.ranks_on_device > 1) ? "ranks share a GPU" : "";
  }
  const GpuAwareness mpi = ask_mpi(mesh.comm);
  return mpi.aware ? "" : mpi.reason;
}

Connection connect_best(const Decomposition3& mesh) {
  if (!on_gpu) return {open_transport(Transport::host, mesh), "this build has no GPU back end"};
  if (!mesh.is_distributed()) {
    return {open_transport(Transport::host, mesh), "a lone rank sends no messages"};
  }
  std::vector<std::string> reasons;
  for (const Transport transport : {Transport::nccl, Transport::device}) {
    std::string objection = objection_to(transport, mesh);
    try {
      if (objection.empty()) {
        const ParallelOptions options = open_transport(transport, mesh);
        reasons.insert(reasons.begin(), "it passed the start-up test");
        return {options, join(reasons, "; ")};
      }
    } catch (const Unusable& error) {
      objection = error.what();
    }
    reasons.push_back(fmt::format("not {}: {}", name_of(transport), objection));
  }
  return {open_transport(Transport::host, mesh), join(reasons, "; ")};
}

}  // namespace

Connection connect(const std::string& requested, const Origin& origin, const Decomposition3& mesh) {
  for (const Transport transport : {Transport::nccl, Transport::device, Transport::host}) {
    if (requested != name_of(transport)) continue;
    try {
      return {open_transport(transport, mesh), "set by parallel.transport"};
    } catch (const Unusable& error) {
      throw InputError(origin, fmt::format("parallel.transport '{}' cannot be used: {}; use 'auto'",
                                           requested, error.what()));
    }
  }
  return connect_best(mesh);
}

}  // namespace miniapp::halo
