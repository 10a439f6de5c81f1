#include "miniapp/detail/io/time_series.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "miniapp/detail/core/mesh/axes_text.hpp"
#include "miniapp/detail/core/mesh/field.hpp"
#include "miniapp/detail/core/mesh/loop.hpp"
#include "miniapp/detail/core/plugin/plugin.hpp"
#include "miniapp/detail/core/runtime/error.hpp"

namespace miniapp {
namespace {

template <int D>
std::vector<std::vector<Index>> points_by_rank(const DecompositionOf<D>& mesh,
                                               const std::vector<SamplePointOf<D>>& points) {
  std::vector<std::vector<Index>> owned(mesh.comm.size());
  for (Index k = 0; k < std::ssize(points); ++k) {
    const std::vector<int> owners = mesh.partition.owners(points[k].cell());
    if (owners.empty()) {
      const Box3 cell = to_3d(points[k].cell());
      throw InputError({}, fmt::format("sample point number {}, at ({}), is outside the {} cells",
                                       k + 1, axes_text({cell.x0, cell.y0, cell.z0}, D, ", "),
                                       axes_text(to_3d(mesh.cells()), D)));
    }
    owned[owners.front()].push_back(k);
  }
  const auto row_of = [&](Index number) {
    const Box3 cell = to_3d(points[number].cell());
    return std::pair(cell.z0, cell.y0);
  };
  for (std::vector<Index>& numbers : owned) {
    std::stable_sort(numbers.begin(), numbers.end(),
                     [&](Index a, Index b) { return row_of(a) < row_of(b); });
  }
  return owned;
}

template <class T, int D>
struct TakeSample {
  KOKKOS_FUNCTION void operator()(Index number) const {
    const auto& point = recorder.points[number];
    recorder.record(sample, static_cast<int>(number), field(point.i, point.j, point.k));
  }

  Recorder<T> recorder;
  Field<T, D> field;
  Index sample;
};

}  // namespace

template <class T, int D>
struct TimeSeries<T, D>::Storage {
  Kokkos::View<typename Recorder<T>::Point*, MemorySpace> points;
  Kokkos::View<int*, MemorySpace> row_starts;
  Kokkos::View<T*, MemorySpace> series;
};

template <class T, int D>
TimeSeries<T, D>::TimeSeries(const DecompositionOf<D>& mesh,
                             const std::vector<SamplePointOf<D>>& points, Index capacity,
                             Index every)
    : comm_(mesh.comm),
      subdomain_(mesh.owned()),
      points_(std::ssize(points)),
      owned_(points_by_rank(mesh, points)),
      storage_(std::make_shared<Storage>()) {
  std::vector<typename Recorder<T>::Point> mine;
  std::vector<int> row_starts(subdomain_.height() * subdomain_.depth() + 1);
  for (const Index number : own_points()) {
    const Box3 cell = to_3d(points[number].cell().relative_to(subdomain_));
    mine.push_back({static_cast<int>(cell.x0), static_cast<int>(cell.y0),
                    static_cast<T>(points[number].gain), static_cast<int>(cell.z0)});
    ++row_starts[cell.z0 * subdomain_.height() + cell.y0 + 1];
  }
  std::partial_sum(row_starts.begin(), row_starts.end(), row_starts.begin());
  *storage_ = {to_device("sample points", mine), to_device("sample rows", row_starts),
               Kokkos::View<T*, MemorySpace>("time series", capacity * mine.size())};
  // The samples are zeroed in the default stream, and recorded in the run's.
  device::fence();
  recorder_ = {storage_->points.data(),
               storage_->row_starts.data(),
               storage_->series.data(),
               static_cast<int>(mine.size()),
               every,
               capacity};
  // Reserved memory is not touched until it is used, and a growing table would be held twice.
  if (comm_.is_root()) table_.reserve(capacity * points_);
}

template <class T, int D>
void TimeSeries<T, D>::require_room(Index first, Index end) const {
  if (first >= 0 && end <= recorder_.capacity) return;
  throw std::out_of_range(fmt::format("a time series with room for {} samples has no sample {}",
                                      recorder_.capacity, first < 0 ? first : end - 1));
}

template <class T, int D>
void TimeSeries<T, D>::record(Index sample, const Field<T, D>& field) const {
  require_room(sample, sample + 1);
  if (field.owned() != subdomain_) {
    throw std::invalid_argument(fmt::format(
        "the field '{}' belongs to another decomposition than the time series", field.name()));
  }
  for_each_index("time series: sample", recorder_.count,
                 TakeSample<T, D>{recorder_, field, sample});
}

template <class T, int D>
Slab TimeSeries<T, D>::own_slab(Index first, Index end) const {
  require_room(first, end);
  return Slab::of({0, recorder_.count, first, end}, recorder_.series + first * recorder_.count,
                  recorder_.count, on_gpu ? Slab::Memory::device : Slab::Memory::host);
}

template <class T, int D>
HostArray<T> TimeSeries<T, D>::own_samples(Index first, Index end) const {
  return copy_to_host<T>(own_slab(first, end));
}

template <class T, int D>
std::span<T> TimeSeries<T, D>::gathered(Index samples) {
  if (comm_.is_root()) table_.resize(samples * points_);
  for (const Box& band : bands_of({0, points_, gathered_, samples})) {
    const std::vector<T> by_rank = comm_.gather(own_samples(band.y0, band.y1).values);
    if (!comm_.is_root()) continue;
    auto value = by_rank.begin();
    for (const std::vector<Index>& numbers : owned_) {
      for (Index sample = band.y0; sample < band.y1; ++sample) {
        for (const Index number : numbers) table_[sample * points_ + number] = *value++;
      }
    }
  }
  gathered_ = samples;
  return table_;
}

template <class T, int D>
Variable TimeSeries<T, D>::variable(const std::string& name, const std::string& units,
                                    const std::string& description, const Axis& time,
                                    const Axis& points) {
  const std::span<T> table = gathered(time.size);
  const Box held = comm_.is_root() ? Box{0, points_, 0, time.size} : Box{};
  return {.name = name,
          .units = units,
          .description = description,
          .axes = {time, points},
          .slab = Slab::of(held, table.data(), points_),
          .uses = Variable::result | Variable::checkpoint};
}

template <class T, int D>
void TimeSeries<T, D>::restore(const SavedState& saved, const std::string& name) {
  if (saved.shape(name).y > recorder_.capacity) {
    throw InputError({}, fmt::format("the case now ends before step {} of its checkpoint, which "
                                     "holds {} samples of {} where the case has {}",
                                     saved.step(), saved.shape(name).y, name, recorder_.capacity));
  }
  for (const Box& band : bands_of({0, points_, 0, saved.shape(name).y})) {
    auto all = HostArray<T>::zeros(band);
    saved.read(name, all.slab());
    HostArray<T> mine{{0, recorder_.count, band.y0, band.y1}, {}};
    for (Index sample = band.y0; sample < band.y1; ++sample) {
      for (const Index number : own_points()) mine.values.push_back(all(number, sample));
    }
    copy_from_host(mine, own_slab(band.y0, band.y1));
  }
  gathered_ = 0;
}

template class TimeSeries<float, 2>;
template class TimeSeries<double, 2>;
template class TimeSeries<float, 3>;
template class TimeSeries<double, 3>;

}  // namespace miniapp
