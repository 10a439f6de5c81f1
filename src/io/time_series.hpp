#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "miniapp/detail/core/mesh/decomposition.hpp"
#include "miniapp/detail/io/host_array.hpp"

namespace miniapp {

class SavedState;

/// A cell in global indices. Its samples are the field's values times the gain.
template <int D>
struct SamplePointOf;

template <>
struct SamplePointOf<2> {
  Index x = 0;
  Index y = 0;
  double gain = 1;

  [[nodiscard]] constexpr Box cell() const { return {x, x + 1, y, y + 1}; }
};

template <>
struct SamplePointOf<3> {
  Index x = 0;
  Index y = 0;
  Index z = 0;
  double gain = 1;

  [[nodiscard]] constexpr Box3 cell() const { return {x, x + 1, y, y + 1, z, z + 1}; }
};

using SamplePoint = SamplePointOf<2>;
using SamplePoint3 = SamplePointOf<3>;

/// Writes the samples of this rank's points from inside a kernel. It borrows a series' memory.
template <class T>
struct Recorder {
  /// The indices are local.
  struct Point {
    int i;
    int j;
    T gain;
    int k = 0;
  };

  /// A sample beyond the series' capacity is dropped.
  constexpr void record(Index sample, int point, T value) const {
    if (sample < capacity) series[sample * count + point] = points[point].gain * value;
  }

  /// If a sample is due at `step`, takes it from the cells [x0, x1) of row j. In 3-D the rows
  /// count through all owned planes.
  constexpr void record_row(Index step, int j, int x0, int x1, const T* row) const {
    if (count == 0 || row_starts[j] == row_starts[j + 1] || step % every != 0) return;
    for (int k = row_starts[j]; k < row_starts[j + 1]; ++k) {
      if (points[k].i >= x0 && points[k].i < x1) record(step / every, k, row[points[k].i]);
    }
  }

  const Point* points = nullptr;
  /// This holds the first point of each owned row, and then the count.
  const int* row_starts = nullptr;
  T* series = nullptr;
  int count = 0;
  Index every = 1;
  Index capacity = 0;
};

/// A field's values at fixed points over time, such as those of gauges or receivers. Each rank
/// keeps its own points' samples on its device until they are asked for. T is float or double.
template <class T, int D = 2>
class TimeSeries {
public:
  /// All ranks pass the same points. There is room for `capacity` samples of each, which start at
  /// zero. `every` is the number of steps between two samples, for `Recorder::record_row`.
  TimeSeries(const DecompositionOf<D>& mesh, const std::vector<SamplePointOf<D>>& points,
             Index capacity, Index every = 1);
  TimeSeries(const TimeSeries&) = delete;
  TimeSeries& operator=(const TimeSeries&) = delete;
  TimeSeries(TimeSeries&&) noexcept = default;
  TimeSeries& operator=(TimeSeries&&) noexcept = default;
  ~TimeSeries() = default;

  /// Takes one sample at every point, without waiting for the device.
  void record(Index sample, const Field<T, D>& field) const;
  [[nodiscard]] const Recorder<T>& recorder() const { return recorder_; }

  /// The numbers of this rank's points, in rising rows.
  [[nodiscard]] const std::vector<Index>& own_points() const { return owned_[comm_.rank()]; }
  /// The samples [first, end), indexed by the place in `own_points` and the sample.
  [[nodiscard]] HostArray<T> own_samples(Index first, Index end) const;

  // The functions below are collective, and the values that they return are on the root alone.

  /// The first samples, with a row for each and a column for each point. A sample is fetched only
  /// once, so it must not be recorded anew afterwards.
  [[nodiscard]] std::span<T> gathered(Index samples);
  /// The first `time.size` samples, for the result and for checkpoints.
  [[nodiscard]] Variable variable(const std::string& name, const std::string& units,
                                  const std::string& description, const Axis& time,
                                  const Axis& points);
  /// Reads that variable back, whatever ranks wrote it.
  void restore(const SavedState& saved, const std::string& name);

  /// Takes a value for each of `own_points`, and returns one for each point.
  template <class Value>
  [[nodiscard]] std::vector<Value> in_point_order(const std::vector<Value>& mine) const {
    const std::vector<Value> by_rank = comm_.gather(mine);
    if (!comm_.is_root()) return {};
    std::vector<Value> all(by_rank.size());
    auto next = by_rank.begin();
    for (const std::vector<Index>& numbers : owned_) {
      for (const Index number : numbers) all[number] = *next++;
    }
    return all;
  }

private:
  struct Storage;

  [[nodiscard]] Slab own_slab(Index first, Index end) const;
  void require_room(Index first, Index end) const;

  Communicator comm_;
  BoxOf<D> subdomain_;
  Index points_;
  /// For each rank, this holds the numbers of its points.
  std::vector<std::vector<Index>> owned_;
  std::shared_ptr<Storage> storage_;
  Recorder<T> recorder_;
  /// The root's table holds the samples that have been gathered so far.
  std::vector<T> table_;
  Index gathered_ = 0;
};

}  // namespace miniapp
