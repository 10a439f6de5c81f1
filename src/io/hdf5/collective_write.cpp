#include "miniapp/detail/io/hdf5/collective_write.hpp"

#include <mpi.h>

#include <algorithm>
#include <array>
#include <exception>
#include <optional>
#include <utility>

#include "miniapp/detail/core/runtime/error.hpp"
#include "miniapp/detail/io/files/atomic_file.hpp"
#include "miniapp/detail/io/host_copy.hpp"

namespace miniapp::io {
namespace {

/// A stripe fits a core's cache, and is Lustre's usual stripe size. Stripes count from the start of
/// the file, so no two aggregators write to one page, which NFS would not merge.
constexpr Index stripe_bytes = Index{1} << 20;
/// Halo messages have the tag 0.
constexpr int stripe_tag = 1;

/// Bytes that follow each other both in the file and in memory.
struct Piece {
  Index offset = 0;
  Index bytes = 0;
  std::byte* first = nullptr;
};

/// The rows of the array that a stripe touches. They count through all planes.
std::pair<Index, Index> rows_in_stripe(const StoredSlab& array, Index stripe) {
  const Index row_bytes = array.shape.x * static_cast<Index>(array.slab.element_bytes());
  const Index start = stripe * stripe_bytes - array.offset;
  return {floor_divide(start, row_bytes), ceil_divide(start + stripe_bytes, row_bytes)};
}

/// Calls visit(offset, bytes, y, z, skipped) for what lies within a stripe of each row of a box.
/// `skipped` is the bytes of the row before the stripe.
template <class Visit>
void for_each_row_part(const StoredSlab& array, const Box3& box, Index stripe, const Visit& visit) {
  if (box.empty()) return;
  const auto [first_row, end_row] = rows_in_stripe(array, stripe);
  const Index height = array.shape.y;
  const auto element = static_cast<Index>(array.slab.element_bytes());
  const Index start = stripe * stripe_bytes;
  const Index end = start + stripe_bytes;
  const Index end_plane = std::min(box.z1, ceil_divide(end_row, height));
  for (Index z = std::max(box.z0, floor_divide(first_row, height)); z < end_plane; ++z) {
    const Index end_y = std::min(box.y1, end_row - z * height);
    for (Index y = std::max(box.y0, first_row - z * height); y < end_y; ++y) {
      const Index row_start = array.offset + ((z * height + y) * array.shape.x + box.x0) * element;
      const Index from = std::max(row_start, start);
      const Index to = std::min(row_start + box.width() * element, end);
      if (from < to) visit(from, to - from, y, z, from - row_start);
    }
  }
}

/// This rank's pieces of a stripe. Rows that are made on demand are put into `made`.
std::vector<Piece> own_pieces(const StoredSlab& array, Index stripe, std::vector<double>& made) {
  Slab slab = array.slab;
  if (array.make_rows) {
    const auto [first_row, end_row] = rows_in_stripe(array, stripe);
    slab.box = slab.box.clipped_to({0, array.shape.x, first_row, end_row});
    if (slab.box.empty()) return {};
    made.assign(slab.box.cells(), 0);
    array.make_rows(slab.box, made.data());
    slab = {slab.box, made.data(), slab.box.width(), slab.type};
  }
  std::vector<Piece> pieces;
  const auto keep = [&](Index offset, Index bytes, Index y, Index z, Index skipped) {
    auto* first = static_cast<std::byte*>(slab.address_of(slab.box.x0, y, z));
    pieces.push_back({offset, bytes, first + skipped});
  };
  for_each_row_part(array, slab.cells(), stripe, keep);
  return pieces;
}

/// The messages of one round, with a buffer for each.
class Transfers {
public:
  std::span<std::byte> buffer(Index bytes) {
    if (buffers_.size() == requests_.size()) buffers_.emplace_back();
    std::vector<std::byte>& next = buffers_[requests_.size()];
    if (std::ssize(next) < bytes) next.resize(bytes);
    return std::span(next).first(bytes);
  }

  /// For the message in the buffer that was last given out.
  MPI_Request* request() { return &requests_.emplace_back(); }

  void wait() {
    MPI_Waitall(mpi_count(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
    requests_.clear();
  }

private:
  std::vector<std::vector<std::byte>> buffers_;
  std::vector<MPI_Request> requests_;
};

/// In each round, every aggregator writes one stripe.
class TwoPhaseWriter {
public:
  TwoPhaseWriter(const Communicator& comm, const std::filesystem::path& path)
      // Four aggregators keep one node's file system busy. More ranks are likely to have more
      // nodes.
      : comm_(comm), aggregators_(std::max(std::min(comm.size(), 4), comm.size() / 4)) {
    for (int aggregator = 0; aggregator < aggregators_; ++aggregator) {
      if (rank_of(aggregator) == comm.rank()) mine_ = aggregator;
    }
    comm.share_failure([&] {
      if (!mine_) return;
      if (!std::filesystem::exists(temporary_name(path))) {
        throw RunError(
            fmt::format("cannot find {}; every rank must see the same folder", path.string()));
      }
      file_.emplace(path, PartialFile::Opening::existing);
    });
  }

  /// The slab is in host memory.
  void write(const StoredSlab& array) {
    const auto bytes = array.shape.count() * static_cast<Index>(array.slab.element_bytes());
    if (bytes == 0) return;
    const std::vector<Box3> boxes = comm_.all_gather(std::vector{array.slab.cells()});
    const Index round_bytes = aggregators_ * stripe_bytes;
    const Index first = array.offset / round_bytes;
    const Index end = ceil_divide(array.offset + bytes, round_bytes);
    // Sending a round ahead lets one aggregator collect its stripe while another writes.
    send(array, first);
    for (Index round = first; round < end; ++round) {
      if (round + 1 < end) send(array, round + 1);
      if (mine_) store(collect(array, boxes, round * aggregators_ + *mine_));
      sent_.at(round % 2).wait();
    }
  }

  void finish(bool durable) {
    comm_.share_failure([&] {
      if (failure_) std::rethrow_exception(failure_);
      if (file_) file_->close(durable);
    });
  }

private:
  [[nodiscard]] int rank_of(int aggregator) const {
    return static_cast<int>(Index{aggregator} * comm_.size() / aggregators_);
  }

  void send(const StoredSlab& array, Index round) {
    Transfers& sent = sent_.at(round % 2);
    for (int aggregator = 0; aggregator < aggregators_; ++aggregator) {
      if (aggregator == mine_) continue;
      const std::vector<Piece> pieces = own_pieces(array, round * aggregators_ + aggregator, made_);
      Index bytes = 0;
      for (const Piece& piece : pieces) bytes += piece.bytes;
      if (bytes == 0) continue;
      const std::span<std::byte> packed = sent.buffer(bytes);
      std::byte* next = packed.data();
      for (const Piece& piece : pieces) next = std::copy_n(piece.first, piece.bytes, next);
      MPI_Isend(packed.data(), mpi_count(packed.size()), MPI_BYTE, rank_of(aggregator), stripe_tag,
                comm_.handle(), sent.request());
    }
  }

  /// All ranks' pieces of a stripe, in the order of the file.
  std::vector<Piece> collect(const StoredSlab& array, const std::vector<Box3>& boxes,
                             Index stripe) {
    std::vector<Piece> pieces = own_pieces(array, stripe, made_);
    for (int rank = 0; rank < comm_.size(); ++rank) {
      if (rank == comm_.rank()) continue;
      const std::size_t earlier = pieces.size();
      Index total = 0;
      for_each_row_part(array, boxes[rank], stripe,
                        [&](Index offset, Index bytes, auto... /*place*/) {
                          pieces.push_back({offset, bytes});
                          total += bytes;
                        });
      if (total == 0) continue;
      const std::span<std::byte> packed = received_.buffer(total);
      std::byte* next = packed.data();
      for (Piece& piece : std::span(pieces).subspan(earlier)) {
        piece.first = std::exchange(next, next + piece.bytes);
      }
      MPI_Irecv(packed.data(), mpi_count(packed.size()), MPI_BYTE, rank, stripe_tag, comm_.handle(),
                received_.request());
    }
    std::sort(pieces.begin(), pieces.end(),
              [](const Piece& a, const Piece& b) { return a.offset < b.offset; });
    received_.wait();
    return pieces;
  }

  /// After a failure an aggregator goes on receiving, so that no rank waits for it in vain.
  void store(const std::vector<Piece>& pieces) try {
    if (failure_) return;
    for (auto piece = pieces.begin(); piece != pieces.end();) {
      // One call takes all pieces up to a gap or an overlap, which a plug-in's slabs may have.
      const Index start = piece->offset;
      std::vector<iovec> adjacent;
      for (Index end = start; piece != pieces.end() && piece->offset == end; ++piece) {
        adjacent.push_back({piece->first, static_cast<std::size_t>(piece->bytes)});
        end += piece->bytes;
      }
      file_->write(start, adjacent);
    }
  } catch (const RunError&) {
    failure_ = std::current_exception();
  }

  const Communicator& comm_;
  int aggregators_;
  std::optional<int> mine_;  ///< This rank's number among the aggregators.
  std::optional<PartialFile> file_;
  std::exception_ptr failure_;
  std::array<Transfers, 2> sent_;
  Transfers received_;
  std::vector<double> made_;
};

}  // namespace

void write_slabs(const Communicator& comm, const std::filesystem::path& path,
                 const std::vector<StoredSlab>& slabs, bool durable) {
  TwoPhaseWriter writer(comm, path);
  for (const StoredSlab& stored : slabs) {
    HostCopy copy(stored.slab);
    writer.write({copy.slab(), stored.shape, stored.offset, stored.make_rows});
  }
  writer.finish(durable);
}

}  // namespace miniapp::io
