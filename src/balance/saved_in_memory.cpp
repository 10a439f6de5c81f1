#include "miniapp/detail/balance/saved_in_memory.hpp"

#include <fmt/format.h>
#include <mpi.h>

#include <cstring>
#include <stdexcept>
#include <utility>

#include "miniapp/detail/core/runtime/error.hpp"
#include "miniapp/detail/io/host_copy.hpp"

namespace miniapp::balance {
namespace {

/// Copies the cells that two slabs in host memory have in common.
void copy_common_cells(const Slab& from, const Slab& to) {
  const Box common = from.box.clipped_to(to.box);
  const auto start = [&](const Slab& slab, Index y) {
    const Index element = (y - slab.box.y0) * slab.pitch + common.x0 - slab.box.x0;
    return static_cast<std::byte*>(slab.first) + element * slab.element_bytes();
  };
  for (Index y = common.y0; y < common.y1 && !common.empty(); ++y) {
    std::memcpy(start(to, y), start(from, y), common.width() * from.element_bytes());
  }
}

/// One side of an all-to-all exchange: the parts of a slab that lie in each rank's box.
struct Parcels {
  Parcels(const Slab& whole, const std::vector<Box>& boxes) {
    Index elements = 0;
    for (const Box& box : boxes) {
      starts.push_back(mpi_count(elements));
      counts.push_back(mpi_count(box.clipped_to(whole.box).cells()));
      elements += counts.back();
    }
    bytes.resize(elements * whole.element_bytes());
    for (std::size_t rank = 0; rank < boxes.size(); ++rank) {
      const Box part = boxes[rank].clipped_to(whole.box);
      slabs.push_back(
          {part, bytes.data() + starts[rank] * whole.element_bytes(), part.width(), whole.type});
    }
  }

  std::vector<int> starts;
  std::vector<int> counts;
  std::vector<std::byte> bytes;
  std::vector<Slab> slabs;
};

}  // namespace

SavedInMemory::SavedInMemory(Communicator comm, const std::vector<Variable>& variables, Index step)
    : comm_(std::move(comm)), step_(step) {
  device::fence();
  for (const Variable& variable : variables) {
    if ((variable.uses & Variable::checkpoint) == 0) continue;
    const Slab& slab = variable.slab;
    const Index rows = variable.axes.size() == 2 ? variable.axes.front().size : 1;
    Saved& copy = variables_[variable.name];
    copy = {{variable.axes.back().size, rows},
            slab.box,
            slab.type,
            std::vector<std::byte>(slab.box.cells() * slab.element_bytes())};
    copy_common_cells(io::HostCopy(slab).slab(),
                      {slab.box, copy.rows.data(), slab.box.width(), slab.type});
  }
}

auto SavedInMemory::saved(const std::string& name) const -> const Saved& {
  const auto found = variables_.find(name);
  if (found != variables_.end()) return found->second;
  throw InputError({}, fmt::format("the saved state holds no '{}'", name));
}

void SavedInMemory::read(const std::string& name, const Slab& slab) const {
  const Saved& mine = saved(name);
  if (slab.type != mine.type) {
    throw std::logic_error(fmt::format("'{}' must be read as the type that it was saved as", name));
  }
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): this slab is only read.
  const Slab held{mine.box, const_cast<std::byte*>(mine.rows.data()), mine.box.width(), mine.type};
  Parcels outgoing(held, comm_.all_gather(std::vector{slab.box}));
  Parcels incoming(slab, comm_.all_gather(std::vector{held.box}));
  for (const Slab& parcel : outgoing.slabs) copy_common_cells(held, parcel);
  MPI_Datatype element = slab.element_bytes() == 4 ? MPI_UINT32_T : MPI_UINT64_T;
  MPI_Alltoallv(outgoing.bytes.data(), outgoing.counts.data(), outgoing.starts.data(), element,
                incoming.bytes.data(), incoming.counts.data(), incoming.starts.data(), element,
                comm_.handle());
  device::fence();
  io::HostCopy target(slab);
  for (const Slab& parcel : incoming.slabs) copy_common_cells(parcel, target.slab());
  target.store();
}

}  // namespace miniapp::balance
