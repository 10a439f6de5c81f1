#include "easywave/source/source.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <miniapp/plugin.hpp>

#include "easywave/earth.hpp"
#include "easywave/keys.hpp"
#include "easywave/legacy/hump.hpp"
#include "easywave/legacy/whole_degrees.hpp"
#include "easywave/relief/cell_mean.hpp"
#include "easywave/source/keys.hpp"

namespace miniapp::easywave {
namespace {

Sampling sampling_of(const Parameters& parameters, const std::vector<Fault>& faults,
                     const io::Lattice& grid) {
  const bool cell_means = takes_cell_means(parameters);
  const auto surround = cell_means ? aligned_lattice : whole_degree_lattice;
  const bool own_regions = is_superposable(parameters);
  const Region region = region_around(faults, own_regions ? own_region_margin : 0);
  return {surround(region, grid, faults.front().origin), cell_means, own_regions};
}

double greatest_of(const std::vector<double>& uplift) {
  double greatest = 0;
  for (const double value : uplift) greatest = std::max(greatest, std::abs(value));
  return greatest;
}

double sum_of_squares(const std::vector<double>& uplift) {
  return std::transform_reduce(uplift.begin(), uplift.end(), uplift.begin(), 0.0);
}

std::vector<double> extremes_of(const std::vector<std::vector<double>>& frames) {
  std::vector<double> extremes = frames.front();
  for (const std::vector<double>& frame : frames) {
    for (std::size_t k = 0; k < frame.size(); ++k) {
      if (std::abs(frame[k]) > std::abs(extremes[k])) extremes[k] = frame[k];
    }
  }
  return extremes;
}

/// Sets values below the cut-off to 0. Returns the bounding box of the rest, grown by one node.
Box cut_off(std::vector<double>& uplift, const Extent& nodes, const Parameters& parameters) {
  const double relative = parameters.real("source.cutoff_fraction") * greatest_of(uplift);
  const double absolute = parameters.real("source.cutoff");
  const double least =
      relative > 0 && absolute > 0 ? std::min(relative, absolute) : std::max(relative, absolute);
  Box kept{nodes.x, 0, nodes.y, 0};
  for (Index y = 0; y < nodes.y; ++y) {
    for (Index x = 0; x < nodes.x; ++x) {
      double& value = uplift[y * nodes.x + x];
      if (std::abs(value) < least) value = 0;
      if (value == 0) continue;
      kept = {std::min(kept.x0, x), std::max(kept.x1, x + 1), std::min(kept.y0, y), y + 1};
    }
  }
  return kept.empty() ? Box{} : kept.grown(1).clipped_to(box_of(nodes));
}

}  // namespace

Source::Size Source::size(Inputs& inputs, const Communicator& comm) {
  const Parameters& parameters = inputs.parameters();
  const std::vector<Fault>& faults = inputs.faults();
  const io::Lattice& grid = inputs.grid();
  const auto size_of = [&](const io::Lattice& full, const io::Lattice& probed, const Box& moved) {
    const Interpolation to_grid(probed, moved, grid, box_of(grid.nodes));
    return Size{box_of(full.nodes).cells(), to_grid.targets().cells()};
  };
  if (faults.empty()) {
    io::Lattice lattice;
    comm.share_failure([&] { lattice = inputs.uplift_file().lattice(); });
    Size size = size_of(lattice, lattice, box_of(lattice.nodes));
    size.lattice *= std::ssize(inputs.timings());
    return size;
  }
  // A coarse sample of the lattice shows which part of it survives the cut-off.
  const io::Lattice full = sampling_of(parameters, faults, grid).lattice;
  constexpr Index probes = 24;
  const io::Lattice coarse{{probes, probes},
                           full.west,
                           full.south,
                           (full.east() - full.west) / (probes - 1),
                           (full.north() - full.south) / (probes - 1)};
  std::vector<double> uplift = uplift_of(faults, {coarse}, comm, Processor::host);
  return size_of(full, coarse, cut_off(uplift, coarse.nodes, parameters));
}

Source::Source(Inputs& inputs, Communicator comm, Processor processor)
    : parameters_(inputs.parameters()),
      comm_(std::move(comm)),
      grid_(inputs.grid()),
      faults_(inputs.faults()) {
  if (faults_.empty()) {
    read_grid(inputs);
    if (takes_cell_means(parameters_)) average_over_cells();
    total_ = frames_.size() > 1 ? extremes_of(frames_) : std::move(frames_.front());
    if (frames_.size() == 1) frames_.clear();
  } else {
    sampling_ = sampling_of(parameters_, faults_, grid_);
    total_ = faults_.front().has_strike ? uplift_of(faults_, sampling_, comm_, processor)
                                        : hump_of(faults_.front(), sampling_, comm_, processor);
  }
  greatest_ = greatest_of(total_);
  const double before = sum_of_squares(total_);
  moved_ = cut_off(total_, sampling_.lattice.nodes, parameters_);
  if (before > 0) share_cut_off_ = std::sqrt(std::max(1 - sum_of_squares(total_) / before, 0.0));
}

void Source::read_grid(Inputs& inputs) {
  Index blanks = 0;
  for (std::size_t frame = 0; frame < inputs.timings().size(); ++frame) {
    std::vector<float> band;
    comm_.share_failure([&] {
      const UpliftFile& file = inputs.uplift_file();
      sampling_.lattice = file.lattice();
      band = file.read(frame, Partition(file.lattice().nodes, {1, comm_.size()}).box(comm_.rank()));
    });
    std::vector<float> values = comm_.all_gather(band);
    blanks += std::count(values.begin(), values.end(), io::blank);
    std::replace(values.begin(), values.end(), io::blank, 0.0F);
    frames_.emplace_back(values.begin(), values.end());
  }
  if (blanks == 0) return;
  log::warn(origin().say(fmt::format("{} blank node(s) are taken as no uplift", blanks)));
}

/// Replaces an uplift grid that is finer than the relief by its means over the relief's cells,
/// since sampling it at the nodes would alias its detail.
void Source::average_over_cells() {
  const io::Lattice fine = sampling_.lattice;
  const auto pieces = [](double ratio) { return static_cast<int>(std::ceil(ratio - 1e-6)); };
  const int columns = std::max(pieces(grid_.lon_step / fine.lon_step), 1);
  const int rows = std::max(pieces(grid_.lat_step / fine.lat_step), 1);
  if (columns == 1 && rows == 1) return;
  const double west = grid_.own_longitude(fine.west);
  const Region region{west, west + fine.east() - fine.west, fine.south, fine.north()};
  const io::Lattice coarse = aligned_lattice(region, grid_, origin());
  for (std::vector<double>& frame : frames_) {
    const auto uplift = [&](double lon, double lat) {
      return bilinear({(fine.own_longitude(lon) - fine.west) / fine.lon_step, 0, fine.nodes.x},
                      {(lat - fine.south) / fine.lat_step, 0, fine.nodes.y},
                      [&](Index x, Index y) { return frame[y * fine.nodes.x + x]; });
    };
    std::vector<double> means;
    for (Index y = 0; y < coarse.nodes.y; ++y) {
      for (Index x = 0; x < coarse.nodes.x; ++x) {
        const GridCell cell{coarse.lon(x), coarse.lat(y), coarse.lon_step, coarse.lat_step};
        means.push_back(mean_over(cell, columns, rows, uplift));
      }
    }
    frame = std::move(means);
  }
  sampling_ = {coarse, true};
}

Origin Source::origin() const {
  return faults_.empty() ? Origin{parameters_.text("source.file")} : faults_.front().origin;
}

void Source::detect_effect(const Patch& depth, const Box& nodes) {
  const auto least = static_cast<float>(std::max(parameters_.real("ssh.disturbed"), 0.0));
  const Interpolation to_grid(sampling_.lattice, moved_, grid_, nodes);
  const Patch uplift = to_grid([&](Index x, Index y) { return total(x, y); });
  for (Index y = uplift.box.y0; y < uplift.box.y1; ++y) {
    for (Index x = uplift.box.x0; x < uplift.box.x1; ++x) {
      if (std::abs(uplift(x, y)) <= least) continue;
      moves_grid_ = true;
      moves_sea_ |= is_sea(depth(x, y));
    }
  }
}

void Source::check_effect() const {
  if (comm_.any(moves_sea_)) {
    // The default cut-off takes up to 4 % from a single thrust, and 1 to 3 % from its crests.
    constexpr double usual_share = 0.05;
    if (share_cut_off_ > usual_share) {
      log::warn(origin().say(
          fmt::format("the cut-off drops {:.0f} % of the uplift, in the root mean square; lower "
                      "source.cutoff_fraction and source.cutoff, which 0 turns off",
                      100 * share_cut_off_)));
    }
    const double percent = std::round(100 * share_outside_grid());
    if (percent == 0) return;
    log::warn(origin().say(
        fmt::format("{:g} % of the volume that the source displaces is lost, since it lies outside "
                    "the grid, which has {}",
                    percent, grid_.limits())));
  } else if (comm_.any(moves_grid_)) {
    throw NoDisplacement(origin(), "the source is on land: it moves no water");
  } else if (greatest_ <= std::max({parameters_.real("ssh.disturbed"),
                                    parameters_.real("source.cutoff"), 0.0})) {
    throw NoDisplacement(
        origin(), fmt::format("the source is too weak: it moves the ground {:.3g} m", greatest_));
  } else {
    throw NoDisplacement(
        origin(), fmt::format("the source is outside the grid, which has {}", grid_.limits()));
  }
}

/// Returns the fraction of the displaced volume that lies outside the grid. Uplift and subsidence
/// both count, on land as at sea.
double Source::share_outside_grid() const {
  const io::Lattice& lattice = sampling_.lattice;
  const auto is_within = [](double position, Index nodes) {
    return position > -0.501 && position < static_cast<double>(nodes) - 0.499;
  };
  std::vector<char> has_column(lattice.nodes.x);
  for (Index x = moved_.x0; x < moved_.x1; ++x) {
    const double column = (grid_.own_longitude(lattice.lon(x)) - grid_.west) / grid_.lon_step;
    has_column[x] = static_cast<char>(is_within(column, grid_.nodes.x));
  }
  double outside = 0;
  double all = 0;
  for (Index y = moved_.y0; y < moved_.y1; ++y) {
    const double area = std::abs(std::cos(radians(lattice.lat(y))));
    const bool has_row = is_within((lattice.lat(y) - grid_.south) / grid_.lat_step, grid_.nodes.y);
    for (Index x = moved_.x0; x < moved_.x1; ++x) {
      const double volume = area * std::abs(total(x, y));
      all += volume;
      if (!has_row || has_column[x] == 0) outside += volume;
    }
  }
  return outside / all;
}

std::vector<Patch> Source::uplifts(const Rupture& rupture, const io::Lattice& grid,
                                   const Box& nodes) const {
  const Interpolation to_grid(sampling_.lattice, moved_, grid, nodes);
  if (!frames_.empty()) return uplifts_of_frames(rupture, to_grid);
  std::vector<Patch> patches;
  if (rupture.is_uniform()) {
    for (Index phase = 0; phase < std::ssize(rupture.phases()); ++phase) {
      patches.push_back(to_grid([&](Index x, Index y) { return total(x, y); },
                                rupture.slips().front().share(phase)));
    }
    return patches;
  }
  patches = uplift_by_phase(faults_, rupture, sampling_, total_, to_grid.sources());
  for (Patch& patch : patches) patch = to_grid(patch);
  return patches;
}

/// Each frame's change from the one before it is shared among the phases, as a fault's uplift is.
std::vector<Patch> Source::uplifts_of_frames(const Rupture& rupture,
                                             const Interpolation& to_grid) const {
  const Index phases = std::ssize(rupture.phases());
  std::vector<Patch> patches(phases, Patch::zeros(to_grid.targets()));
  for (std::size_t frame = 0; frame < frames_.size(); ++frame) {
    const Patch change = to_grid([&](Index x, Index y) {
      const Index node = y * sampling_.lattice.nodes.x + x;
      return total_[node] == 0 ? 0
                               : frames_[frame][node] - (frame > 0 ? frames_[frame - 1][node] : 0);
    });
    const Rupture::Slip& slip = rupture.slips().at(frame);
    for (Index phase = slip.first; phase <= slip.last && phase < phases; ++phase) {
      const auto share = static_cast<float>(slip.share(phase));
      for (std::size_t k = 0; k < change.values.size(); ++k)
        patches[phase].values[k] += share * change.values[k];
    }
  }
  return patches;
}

}  // namespace miniapp::easywave
