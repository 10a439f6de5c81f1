#pragma once

// Writes easyWave's own output files, in the working folder.

#include <optional>

#include <miniapp/files.hpp>
#include <miniapp/plugin.hpp>

#include "easywave/gauges/records.hpp"

namespace miniapp::easywave {

/// Every call is collective. It borrows the ocean, the records and the stopwatches.
class OriginalFiles {
public:
  /// These run on while the object is made anew on other cuts.
  struct Stopwatches {
    Stopwatch since_start;
    Stopwatch since_dump;
  };

  /// Refuses a case whose files cannot hold its grid.
  static void require_small_grid(const Parameters& parameters, const Extent& nodes);
  /// Appends to error.msg.
  static void report_failure(const std::exception& error);

  /// Fails at once if the files cannot be written, are another job's, or would replace an input.
  OriginalFiles(const Parameters& parameters, const io::Lattice& grid, const Timetable& timetable,
                Decomposition mesh, const Ocean& ocean, Records& records, Stopwatches& watches);

  /// Returns the number of steps from `done` until the next snapshot is due.
  [[nodiscard]] Index steps_to_snapshot(Index done) const;
  /// Prints and writes whatever fell due in the steps in [first, done).
  void write_what_is_due(Index first, Index done);
  void write_results(Index done);
  void print_report() const;

  /// Checkpoints keep the windows of earlier snapshots, since the index lists them.
  [[nodiscard]] std::vector<Variable> variables();
  void restore(const SavedState& saved);

private:
  /// Converts one of our values to easyWave's units and markers.
  using Conversion = std::function<float(float)>;

  [[nodiscard]] Box disturbed_window() const;
  void write_grid(const std::string& ending, Ocean::Quantity quantity,
                  const Conversion& convert) const;
  void write_snapshot(Index step);
  void extend_index();
  void print_progress(Index first, Index done) const;

  Parameters parameters_;
  std::string label_;
  io::Lattice grid_;
  Timetable timetable_;
  Decomposition mesh_;
  const Ocean& ocean_;
  Records& records_;
  /// The root holds this claim on the label, which keeps a second job from using it.
  std::optional<io::Claim> claim_;
  /// The number of steps between snapshots, or 0 if there are none.
  Index every_ = 0;
  /// The nodes that the newest grid files cover.
  Box window_;
  /// Each snapshot's first and last column and row, counted from 1.
  std::vector<Index> windows_;
  /// The root keeps the index of snapshots open, and counts its entries.
  std::optional<io::GrowingFile> index_;
  Index indexed_ = 0;
  Stopwatches& watches_;
};

}  // namespace miniapp::easywave
