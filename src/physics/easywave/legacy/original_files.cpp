#include "easywave/legacy/original_files.hpp"

#include <fmt/format.h>

#include <fmt/ranges.h>

#include <fstream>
#include <limits>
#include <utility>

#include <miniapp/device.hpp>
#include <miniapp/files.hpp>
#include <miniapp/plugin.hpp>

#include "easywave/legacy/poi_reports.hpp"
#include "easywave/source/source.hpp"

namespace miniapp::easywave {
namespace {

using Quantity = Ocean::Quantity;

std::string clock_time(double seconds) {
  const auto whole = std::llround(seconds);
  return fmt::format("{:02}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

/// Lists the files that a case may write. Of the many snapshots, it lists only the one whose name
/// ends as `other` does, since no other could collide with that file.
std::vector<std::string> output_names(const Parameters& parameters, const std::string& other) {
  const std::string& label = parameters.text("original.label");
  std::vector<std::string> names{label + ".2D.sshmax", label + ".2D.time"};
  if (parameters.has("pois.file")) {
    names.insert(names.end(), {label + ".poi.ssh", label + ".poi.summary"});
  }
  if (parameters.has("pois.file") && parameters.flag("original.poi_report")) {
    names.insert(names.end(), {"poi_accepted.lst", "poi_rejected.lst"});
  }
  if (parameters.real("original.snapshot_minutes") > 0) {
    names.push_back(label + ".2D.idx");
    if (const std::size_t end = other.rfind(".2D."); end != other.npos && other.ends_with(".ssh")) {
      names.push_back(label + other.substr(end));
    }
  }
  return names;
}

}  // namespace

void OriginalFiles::require_small_grid(const Parameters& parameters, const Extent& nodes) {
  if (std::max(nodes.x, nodes.y) > io::surfer6_longest_side) {
    parameters.refuse("grid.file",
                      fmt::format("has more than the {} nodes on a side that easyWave's "
                                  "files can hold; use a YAML case",
                                  io::surfer6_longest_side));
  }
}

void OriginalFiles::report_failure(const std::exception& error) {
  // The terminal has the message too, so a failure to write it here needs no second one.
  std::ofstream file("error.msg", std::ios::app);
  if (dynamic_cast<const NoDisplacement*>(&error) != nullptr) file << "Zero initial displacement\n";
  file << error.what() << '\n';
}

OriginalFiles::OriginalFiles(const Parameters& parameters, const io::Lattice& grid,
                             const Timetable& timetable, Decomposition mesh, const Ocean& ocean,
                             Records& records, Stopwatches& watches)
    : parameters_(parameters),
      label_(parameters.text("original.label")),
      grid_(grid),
      timetable_(timetable),
      mesh_(std::move(mesh)),
      ocean_(ocean),
      records_(records),
      watches_(watches) {
  const double minutes = parameters.real("original.snapshot_minutes");
  if (minutes > 0) every_ = timetable.steps_in(60 * minutes);
  mesh_.comm.on_root([&] {
    for (const FileRead& input : files_read()) {
      for (const std::string& name : output_names(parameters, weakly_canonical(input.path))) {
        require_not_an_input(name);
      }
    }
    io::try_writing(label_ + ".2D.sshmax");
    claim_.emplace(io::Claim::on_name(label_, "another -label (original.label)"));
  });
  if (parameters.flag("original.poi_report") && parameters.has("pois.file")) {
    write_poi_lists(records_.pois(), grid_, mesh_.comm);
  }
}

Index OriginalFiles::steps_to_snapshot(Index done) const {
  return every_ > 0 ? round_up(done, every_) + 1 - done : std::numeric_limits<Index>::max();
}

void OriginalFiles::write_what_is_due(Index first, Index done) {
  print_progress(first, done);
  if (every_ > 0 && (done - 1) % every_ == 0) write_snapshot(done - 1);
  const double dump_seconds = parameters_.real("original.dump") / 1000;
  if (dump_seconds == 0 || !mesh_.comm.any(watches_.since_dump.seconds() >= dump_seconds)) return;
  write_results(done);
  watches_.since_dump = {};
}

/// The lines come after a batch of steps, since cutting it short for each would slow a GPU.
void OriginalFiles::print_progress(Index first, Index done) const {
  const double minutes = parameters_.real("original.progress_minutes");
  if (minutes == 0) return;
  const Index every = timetable_.steps_in(60 * minutes);
  for (Index step = round_up(first, every); step < done; step += every) {
    device::fence();
    log::info(fmt::format("Model time = {},   elapsed: {:.0f} msec",
                          clock_time(timetable_.seconds(step)),
                          1000 * watches_.since_start.seconds()));
  }
}

void OriginalFiles::write_results(Index done) {
  window_ = disturbed_window();
  write_grid("sshmax", Quantity::peak, [](float peak) { return peak; });
  write_grid("time", Quantity::arrival,
             [](float seconds) { return (std::isnan(seconds) ? -1 : seconds) / 60; });
  if (!parameters_.has("pois.file")) return;
  if (parameters_.real("pois.interval") > 0) {
    write_poi_series(label_ + ".poi.ssh", records_, done, mesh_.comm);
  }
  write_poi_summary(label_ + ".poi.summary", records_, ocean_, mesh_.comm);
}

void OriginalFiles::print_report() const {
  if (!parameters_.flag("original.verbose")) return;
  log::print(fmt::format("loop: {:.3f} s; final window: columns {} to {}, rows {} to {}",
                         read_timer("loop").seconds, window_.x0 + 1, window_.x1, window_.y0 + 1,
                         window_.y1));
}

Box OriginalFiles::disturbed_window() const {
  const Box disturbed = ocean_.disturbed(static_cast<float>(parameters_.real("ssh.disturbed")));
  const Extent nodes = grid_.nodes;
  // As in easyWave, the window has a calm margin and leaves out the boundary nodes.
  constexpr Index margin = 3;
  const Index boundary = mesh_.periodic.x ? 0 : 1;
  const Box interior{boundary, nodes.x - boundary, 1, nodes.y - 1};
  return disturbed.empty() ? interior : disturbed.grown(margin).clipped_to(interior);
}

void OriginalFiles::write_grid(const std::string& ending, Quantity quantity,
                               const Conversion& convert) const {
  const std::filesystem::path path = fmt::format("{}.2D.{}", label_, ending);
  const io::Lattice lattice{{window_.width(), window_.height()},
                            grid_.lon(window_.x0),
                            grid_.lat(window_.y0),
                            grid_.lon_step,
                            grid_.lat_step};
  float lowest = std::numeric_limits<float>::max();
  float highest = std::numeric_limits<float>::lowest();
  mesh_.comm.on_root([&] { claim_->require_held(); });
  io::RootFile file(mesh_.comm, path);
  file.write(io::surfer6_header(lattice, 0, 0));
  for (const Box& band : bands_of(window_)) {
    std::vector<float> values = gather(mesh_.comm, ocean_.fetch(quantity, band), band).values;
    for (float& value : values) {
      value = convert(value);
      lowest = std::min(lowest, value);
      highest = std::max(highest, value);
    }
    file.write_values<float>(values);
  }
  file.rewrite_start(io::surfer6_header(lattice, lowest, highest));
  file.finish();
}

void OriginalFiles::write_snapshot(Index step) {
  const Timed timed("snapshot");
  const auto least = static_cast<float>(parameters_.real("original.transparency"));
  window_ = disturbed_window();
  write_grid(fmt::format("{:05}.ssh", std::llround(timetable_.seconds(step))), Quantity::height,
             [&](float height) { return std::abs(height) < least ? 9999 : height; });
  windows_.insert(windows_.end(), {window_.x0 + 1, window_.x1, window_.y0 + 1, window_.y1});
  mesh_.comm.on_root([&] { extend_index(); });
}

/// Appends the new snapshots to the index. After a resume, it first lists those of earlier jobs.
void OriginalFiles::extend_index() {
  if (!index_) {
    index_.emplace(label_ + ".2D.idx",
                   fmt::format("{:g} {:g} {} {:g} {:g} {}\n", grid_.west, grid_.east(),
                               grid_.nodes.x, grid_.south, grid_.north(), grid_.nodes.y));
  }
  std::string lines;
  for (; indexed_ < std::ssize(windows_) / 4; ++indexed_) {
    lines += fmt::format("{:03} {} {}\n", indexed_ + 1,
                         clock_time(timetable_.seconds(indexed_ * every_)),
                         fmt::join(std::span(windows_).subspan(4 * indexed_, 4), " "));
  }
  index_->append(lines);
}

std::vector<Variable> OriginalFiles::variables() {
  if (windows_.empty()) return {};
  return {{"windows",
           "1",
           "Limits of the snapshots in easyWave's form",
           {Axis::counting("limit", std::ssize(windows_))},
           Slab::replicated(windows_, mesh_.comm.is_root()),
           Variable::checkpoint}};
}

void OriginalFiles::restore(const SavedState& saved) {
  if (every_ > 0) windows_ = saved.read_list<Index>("windows");
}

}  // namespace miniapp::easywave
