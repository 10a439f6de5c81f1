#include "tealeaf/legacy/vtk_files.hpp"

#include <filesystem>
#include <utility>

#include <miniapp/device.hpp>

namespace miniapp::tealeaf {
namespace {

std::string piece_name(int rank, Index step) {
  return fmt::format("tea.{:05}.{:05}.vtk", rank + 1, step);
}

void print_field(io::RootFile& file, const char* name, const Slab& slab) {
  const Box3 cells = slab.cells();
  file.print("{} 1 {} double\n", name, cells.cells());
  for (Index z = cells.z0; z < cells.z1; ++z) {
    Slab plane = slab;
    plane.first = static_cast<double*>(slab.first) + (z - cells.z0) * slab.plane_pitch;
    plane.z0 = z;
    plane.z1 = z + 1;
    for (const double value : copy_to_host<double, 3>(plane).values) file.print("{}\n", value);
  }
}

}  // namespace

VtkFiles::VtkFiles(const Settings& settings, Communicator comm, const std::vector<Box3>& subdomains)
    : settings_(settings), comm_(std::move(comm)), owned_(subdomains.at(comm_.rank())) {
  for (int rank = 0; rank < std::ssize(subdomains); ++rank) {
    if (!subdomains[rank].empty()) writers_.push_back(rank);
  }
}

void VtkFiles::resume(Index step) {
  if (!is_wanted() || !comm_.is_root()) return;
  const auto has_piece = [](int rank, Index made) {
    return std::filesystem::exists(piece_name(rank, made));
  };
  // An index has one number of blocks, so steps that other ranks wrote are left out.
  for (Index made = 0; made <= step; made += settings_.report.vtk_every) {
    if (has_piece(writers_.back(), made) && !has_piece(writers_.back() + 1, made)) {
      steps_.push_back(made);
    }
  }
}

void VtkFiles::write(Index step, const Fields& fields) {
  comm_.share_failure([&] {
    if (!owned_.empty()) write_piece(step, fields);
  });
  if (steps_.empty() || steps_.back() != step) steps_.push_back(step);
  io::RootFile index(comm_, "tea.visit");
  if (comm_.is_root()) {
    index.print("!NBLOCKS {:5}\n", writers_.size());
    for (const Index written : steps_) {
      for (const int rank : writers_) index.print("{}\n", piece_name(rank, written));
    }
  }
  index.finish();
}

void VtkFiles::write_piece(Index step, const Fields& fields) const {
  const UniformGrid& grid = settings_.grid;
  const auto vertices = [&](int axis) {
    return axis < grid.dimensions ? owned_.size(axis) + 1 : 1;
  };
  io::RootFile file(Communicator::self(), piece_name(comm_.rank(), step));
  file.print("# vtk DataFile Version 3.0\nvtk output\nASCII\nDATASET RECTILINEAR_GRID\n");
  file.print("DIMENSIONS {} {} {}\n", vertices(0), vertices(1), vertices(2));
  for (int axis = 0; axis < 3; ++axis) {
    file.print("{}_COORDINATES {} double\n", "XYZ"[axis], vertices(axis));
    for (Index k = 0; k < vertices(axis); ++k) {
      file.print("{}\n", grid.axes.at(axis).vertex(owned_.low(axis) + k));
    }
  }
  file.print("CELL_DATA {}\nFIELD FieldData 3\n", owned_.cells());
  print_field(file, "density", fields.density);
  print_field(file, "energy", fields.energy);
  print_field(file, "temperature", fields.temperature);
  file.finish();
}

}  // namespace miniapp::tealeaf
