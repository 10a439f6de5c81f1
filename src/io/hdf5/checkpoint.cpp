#include "miniapp/detail/io/hdf5/checkpoint.hpp"

#include <optional>
#include <stdexcept>
#include <utility>

#include "miniapp/detail/io/hdf5/checksum.hpp"
#include "miniapp/detail/io/hdf5/hdf5.hpp"
#include "miniapp/detail/io/host_copy.hpp"

namespace miniapp::io {
namespace {

using h5::check;
using h5::Handle;

Checksum checksum_of_header(const Communicator& comm, Index step, const std::string& fingerprint) {
  Checksum checksum;
  if (comm.is_root()) {
    checksum.add("step", std::to_string(step));
    checksum.add("fingerprint", fingerprint);
  }
  return checksum;
}

/// Every rank reads for itself: damage cannot then leave some ranks waiting inside HDF5.
class CheckpointFile : public Checkpoint {
public:
  CheckpointFile(Communicator comm, std::filesystem::path path)
      : comm_(std::move(comm)), path_(std::move(path)) {
    Checksum checksum;
    std::string expected;
    comm_.share_failure([&] {
      file_ = std::make_unique<Handle>(h5::open_to_read(path_));
      require_known_format();
      step_ = h5::read_integer(*file_, "step");
      fingerprint_ = h5::read_text(*file_, "fingerprint");
      expected = h5::read_text(*file_, "checksum");
      checksum = checksum_of_header(comm_, step_, fingerprint_);
      for (const std::string& name : h5::member_names(*file_)) add_my_share(name, checksum);
    });
    if (checksum.total(comm_) != expected) throw RunError("its checksum does not match");
  }

  [[nodiscard]] Index step() const override { return step_; }
  [[nodiscard]] const std::string& fingerprint() const override { return fingerprint_; }

  [[nodiscard]] Extent shape(const std::string& name) const override {
    return from_3d<2>(shape3(name));
  }

  [[nodiscard]] Extent3 shape3(const std::string& name) const override {
    return h5::extent_of(dataset(name));
  }

  void read(const std::string& name, const Slab& slab) const override {
    device::fence();
    comm_.share_failure([&] {
      if (slab.box.empty()) return;
      if (slab.cells().clipped_to(box_of(shape3(name))) != slab.cells()) {
        throw InputError({path_.string()}, fmt::format("'{}' is too small for this case", name));
      }
      HostCopy copy(slab);
      h5::read(dataset(name), copy.slab());
      copy.store();
    });
  }

private:
  void require_known_format() const {
    const Index format = h5::read_integer(*file_, "format");
    if (format <= format_version) return;
    throw InputError({path_.string()},
                     fmt::format("the file has format {}, and this miniapp reads up to {}", format,
                                 format_version));
  }

  [[nodiscard]] Handle dataset(const std::string& name) const {
    if (check(H5Lexists(*file_, name.c_str(), H5P_DEFAULT)) == 0) {
      throw InputError({path_.string()}, fmt::format("the checkpoint holds no '{}'", name));
    }
    return Handle(H5Dopen2(*file_, name.c_str(), H5P_DEFAULT));
  }

  /// Adds this rank's band of rows to the checksum, reading a few megabytes at a time.
  void add_my_share(const std::string& name, Checksum& checksum) const {
    const Handle values = dataset(name);
    const Extent3 cells = h5::extent_of(values);
    if (box_of(cells).empty()) return;
    // The rows count through all planes, and no read goes beyond the end of a plane.
    const std::vector<Index> bands = even_cuts(cells.y * cells.z, comm_.size());
    const Index end = bands[comm_.rank() + 1];
    const Index most_rows = ceil_divide(Index{1} << 19, cells.x);
    std::vector<double> buffer;
    for (Index row = bands[comm_.rank()]; row < end;) {
      const Index y = row % cells.y;
      const Index z = row / cells.y;
      const Index rows = std::min({most_rows, end - row, cells.y - y});
      buffer.resize(rows * cells.x);
      Slab slab = Slab::of(Box3{0, cells.x, y, y + rows, z, z + 1}, buffer.data(), cells.x, 0);
      slab.type = h5::slab_type_of(values);
      h5::read(values, slab);
      checksum.add(name, slab, cells);
      row += rows;
    }
  }

  Communicator comm_;
  std::filesystem::path path_;
  std::unique_ptr<Handle> file_;
  Index step_ = 0;
  std::string fingerprint_;
};

}  // namespace

void write_checkpoint(const Communicator& comm, const std::filesystem::path& path,
                      const std::vector<Variable>& variables, FileHeader header,
                      const std::string& fingerprint) {
  device::fence();
  Checksum checksum = checksum_of_header(comm, header.step, fingerprint);
  for (const Variable& variable : variables) {
    // A gap or an overlap would otherwise show only on resuming, as a wrong checksum.
    if (comm.sum(variable.slab.cells().cells()) != shape_of(variable).count()) {
      throw std::logic_error(
          fmt::format("the ranks' slabs of '{}' must hold each value once", variable.name));
    }
    checksum.add(variable.name, HostCopy(variable.slab).slab(), shape_of(variable));
  }
  header.texts["fingerprint"] = fingerprint;
  header.texts["checksum"] = checksum.total(comm);
  write_variables(comm, path, variables, header, {.coordinates = false, .durable = true});
}

std::unique_ptr<Checkpoint> open_checkpoint(const Communicator& comm,
                                            const std::filesystem::path& path) {
  return std::make_unique<CheckpointFile>(comm, path);
}

}  // namespace miniapp::io
