#include "miniapp/detail/io/hdf5/compressed_write.hpp"

#include <mpi.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <new>
#include <optional>
#include <span>
#include <vector>

#include "miniapp/detail/core/runtime/error.hpp"
#include "miniapp/detail/io/files/atomic_file.hpp"
#include "miniapp/detail/io/hdf5/hdf5.hpp"

namespace miniapp::io {
namespace {

using Bytes = std::vector<std::byte>;

constexpr Index chunk_bytes = Index{1} << 20;
/// A rank deflates some 50 MB/s, so this many keep the root busy writing.
constexpr int most_compressors = 64;
/// Halo messages have the tag 0, and the stripes of an uncompressed file 1.
constexpr int chunk_tag = 2;

/// The chunks in the order of the file. The last ones reach beyond the array.
std::vector<Box3> chunks_of(const StoredSlab& array) {
  const Extent3 chunk = chunk_of(array.shape, array.slab.element_bytes());
  std::vector<Box3> chunks;
  for (Index z = 0; z < array.shape.z; z += chunk.z) {
    for (Index y = 0; y < array.shape.y; y += chunk.y) {
      chunks.push_back(box_of(chunk).shifted(0, y, z));
    }
  }
  return chunks;
}

/// Puts a part of a chunk in its place, shuffled: all values' first bytes come first, then their
/// second bytes, and so on. Neighbouring values share their high bytes, which then deflate well.
void shuffle_into(Bytes& shuffled, const Box3& chunk, const Bytes& values, const Box3& part) {
  const Index element = std::ssize(shuffled) / chunk.cells();
  const Index width = part.width();
  const std::byte* row = values.data();
  for_each_row(part.relative_to(chunk), [&](Index y, Index z) {
    const Index first = (z * chunk.height() + y) * chunk.width() + part.x0;
    for (Index byte = 0; byte < element; ++byte) {
      std::byte* to = &shuffled[byte * chunk.cells() + first];
      for (Index x = 0; x < width; ++x) to[x] = row[x * element + byte];
    }
    row += width * element;
  });
}

Bytes deflated(const Bytes& plain, int level) {
  uLongf length = compressBound(plain.size());
  Bytes packed(length);
  // With a buffer of that size, only a lack of memory can stop zlib.
  if (compress2(reinterpret_cast<Bytef*>(packed.data()), &length,
                reinterpret_cast<const Bytef*>(plain.data()), plain.size(), level) != Z_OK) {
    throw std::bad_alloc();
  }
  packed.resize(length);
  return packed;
}

/// Sends each chunk of a round to its own rank, and returns this rank's, shuffled, if it gets one.
/// `boxes` are all ranks' cells.
Bytes collect_chunk(const Communicator& comm, const StoredSlab& array,
                    const std::vector<Box3>& boxes, std::span<const Box3> round) {
  std::vector<Bytes> sent(round.size());
  std::vector<MPI_Request> requests;
  std::optional<Box3> mine;
  for (std::size_t k = 0; k < round.size(); ++k) {
    const auto rank = static_cast<int>(k * comm.size() / round.size());
    if (rank == comm.rank()) mine = round[k];
    const Box3 part = array.slab.cells().clipped_to(round[k]);
    if (part.empty()) continue;
    sent[k] = array.packed(part);
    MPI_Isend(sent[k].data(), mpi_count(sent[k].size()), MPI_BYTE, rank, chunk_tag, comm.handle(),
              &requests.emplace_back());
  }
  Bytes shuffled(mine ? mine->cells() * array.slab.element_bytes() : 0);
  for (int rank = 0; mine && rank < comm.size(); ++rank) {
    const Box3 part = boxes[rank].clipped_to(*mine);
    if (part.empty()) continue;
    Bytes values(part.cells() * array.slab.element_bytes());
    MPI_Recv(values.data(), mpi_count(values.size()), MPI_BYTE, rank, chunk_tag, comm.handle(),
             MPI_STATUS_IGNORE);
    shuffle_into(shuffled, *mine, values, part);
  }
  MPI_Waitall(mpi_count(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  return shuffled;
}

/// The bytes are those of the round's chunks, one after the other.
void store_chunks(hid_t file, const std::string& name, std::span<const Box3> round,
                  const std::vector<std::size_t>& lengths, const Bytes& bytes) {
  h5::Handle dataset(H5Dopen2(file, name.c_str(), H5P_DEFAULT));
  const hid_t dimensions = h5::check(H5Sget_simple_extent_ndims(h5::Handle(H5Dget_space(dataset))));
  const std::byte* next = bytes.data();
  for (std::size_t k = 0; k < round.size(); ++k) {
    // The axes are time, z, y and x, of which a dataset may lack the first two.
    const std::array<hsize_t, 4> corner{0, static_cast<hsize_t>(round[k].z0),
                                        static_cast<hsize_t>(round[k].y0), 0};
    h5::check(H5Dwrite_chunk(dataset, H5P_DEFAULT, /*filters=*/0, &corner.at(4 - dimensions),
                             lengths[k], next));
    next += lengths[k];
  }
  dataset.close();
}

}  // namespace

Extent3 chunk_of(const Extent3& shape, std::size_t element_bytes) {
  const Index rows = chunk_bytes / (shape.x * static_cast<Index>(element_bytes));
  return {shape.x, std::clamp<Index>(rows, 1, shape.y),
          std::clamp<Index>(rows / shape.y, 1, shape.z)};
}

void write_compressed(const Communicator& comm, const std::filesystem::path& path,
                      const std::map<std::string, StoredSlab>& slabs, int level) try {
  std::optional<h5::Handle> file;
  comm.on_root([&] { file.emplace(h5::open_to_write(temporary_name(path))); });
  const std::size_t compressors = std::min(comm.size(), most_compressors);
  for (const auto& named : slabs) {
    const StoredSlab& array = named.second;
    const std::vector<Box3> boxes = comm.all_gather(std::vector{array.slab.cells()});
    const std::vector<Box3> chunks = chunks_of(array);
    for (std::size_t first = 0; first < chunks.size(); first += compressors) {
      const auto round =
          std::span(chunks).subspan(first, std::min(compressors, chunks.size() - first));
      Bytes mine = collect_chunk(comm, array, boxes, round);
      if (!mine.empty()) mine = deflated(mine, level);
      std::vector<std::size_t> lengths = comm.gather(std::vector{mine.size()});
      std::erase(lengths, 0);
      const Bytes all = comm.gather(mine);
      comm.on_root([&] { store_chunks(*file, named.first, round, lengths, all); });
    }
  }
  comm.on_root([&] { file->close(); });
} catch (const Error& error) {
  throw RunError(fmt::format("cannot write {}: {}", path.string(), error.what()));
}

}  // namespace miniapp::io
