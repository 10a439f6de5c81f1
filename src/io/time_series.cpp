#include "miniapp/detail/io/time_series.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "miniapp/detail/core/mesh/field.hpp"
#include "miniapp/detail/core/mesh/loop.hpp"
#include "miniapp/detail/core/plugin/plugin.hpp"
#include "miniapp/detail/core/runtime/error.hpp"

namespace miniapp {
namespace {

std::vector<std::vector<Index>> points_by_rank(const Decomposition& mesh,
                                               const std::vector<SamplePoint>& points) {
  std::vector<std::vector<Index>> owned(mesh.comm.size());
  for (Index k = 0; k < std::ssize(points); ++k) {
    const Index x = points[k].x;
    const Index y = points[k].y;
    if (!box_of(mesh.cells()).contains(x, y)) {
      throw InputError(
          {}, fmt::format("sample point number {}, at ({}, {}), is outside the {} × {} cells",
                          k + 1, x, y, mesh.cells().x, mesh.cells().y));
    }
    owned[mesh.partition.owners({x, x + 1, y, y + 1}).front()].push_back(k);
  }
  for (std::vector<Index>& numbers : owned) {
    std::stable_sort(numbers.begin(), numbers.end(),
                     [&](Index a, Index b) { return points[a].y < points[b].y; });
  }
  return owned;
}

template <class T>
struct TakeSample {
  KOKKOS_FUNCTION void operator()(Index k) const {
    recorder.record(sample, static_cast<int>(k), field(recorder.points[k].i, recorder.points[k].j));
  }

  Recorder<T> recorder;
  Field<T> field;
  Index sample;
};

}  // namespace

template <class T>
struct TimeSeries<T>::Storage {
  Kokkos::View<typename Recorder<T>::Point*, MemorySpace> points;
  Kokkos::View<int*, MemorySpace> row_starts;
  Kokkos::View<T*, MemorySpace> series;
};

template <class T>
TimeSeries<T>::TimeSeries(const Decomposition& mesh, const std::vector<SamplePoint>& points,
                          Index capacity, Index every)
    : comm_(mesh.comm),
      subdomain_(mesh.owned()),
      points_(std::ssize(points)),
      owned_(points_by_rank(mesh, points)),
      storage_(std::make_shared<Storage>()) {
  std::vector<typename Recorder<T>::Point> mine;
  std::vector<int> row_starts(subdomain_.height() + 1);
  for (const Index number : own_points()) {
    const SamplePoint& point = points[number];
    mine.push_back({static_cast<int>(point.x - subdomain_.x0),
                    static_cast<int>(point.y - subdomain_.y0), static_cast<T>(point.gain)});
    ++row_starts[mine.back().j + 1];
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

template <class T>
void TimeSeries<T>::require_room(Index first, Index end) const {
  if (first >= 0 && end <= recorder_.capacity) return;
  throw std::out_of_range(fmt::format("a time series with room for {} samples has no sample {}",
                                      recorder_.capacity, first < 0 ? first : end - 1));
}

template <class T>
void TimeSeries<T>::record(Index sample, const Field<T>& field) const {
  require_room(sample, sample + 1);
  if (field.owned() != subdomain_) {
    throw std::invalid_argument(fmt::format(
        "the field '{}' belongs to another decomposition than the time series", field.name()));
  }
  for_each_index("time series: sample", recorder_.count, TakeSample<T>{recorder_, field, sample});
}

template <class T>
Slab TimeSeries<T>::own_slab(Index first, Index end) const {
  require_room(first, end);
  return Slab::of({0, recorder_.count, first, end}, recorder_.series + first * recorder_.count,
                  recorder_.count, on_gpu ? Slab::Memory::device : Slab::Memory::host);
}

template <class T>
HostArray<T> TimeSeries<T>::own_samples(Index first, Index end) const {
  return copy_to_host<T>(own_slab(first, end));
}

template <class T>
std::span<T> TimeSeries<T>::gathered(Index samples) {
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

template <class T>
Variable TimeSeries<T>::variable(const std::string& name, const std::string& units,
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

template <class T>
void TimeSeries<T>::restore(const SavedState& saved, const std::string& name) {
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

template class TimeSeries<float>;
template class TimeSeries<double>;

}  // namespace miniapp
