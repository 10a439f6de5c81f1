#include "physics/easywave/ocean.hpp"

#include <limits>

#include "core/reduce.hpp"
#include "io/host_copy.hpp"
#include "physics/easywave/long_waves.hpp"
#include "sweep/sweep.hpp"

namespace miniapp::easywave {
namespace {

/// Shorter tiles follow the wave more closely, but repeat more rows.
constexpr int tile_rows = on_gpu ? 24 : 128;

constexpr float nan = std::numeric_limits<float>::quiet_NaN();

/// Calls use(i, j, value) on the device, for each of a patch's nodes that this rank owns.
template <class Use>
void for_each_value(const char* name, const Patch& patch, const Box& owned, const Use& use) {
  const auto values = to_device(name, patch.values);
  const Box local = patch.box.relative_to(owned);
  for_each_cell(
      name, patch.box.clipped_to(owned).relative_to(owned), KOKKOS_LAMBDA(int i, int j) {
        use(i, j, values((j - local.y0) * local.width() + i - local.x0));
      });
}

struct Assign {
  KOKKOS_FUNCTION void operator()(int i, int j, float value) const { field(i, j) = value; }
  Field<float> field;
};

struct AddAtSea {
  KOKKOS_FUNCTION void operator()(int i, int j, float value) const {
    if (depth(i, j) > 0) height(i, j) += value;
  }
  Field<float> height;
  Field<float> depth;
};

/// Takes the patch, so that its memory is free before the other fields are made.
Field<float> depth_field(Patch&& given, const Decomposition& mesh, int halo) {
  const Patch patch = std::move(given);
  Field<float> depth("depth", mesh, halo);
  depth.fill(nan);
  for_each_value("easywave: depth", patch, mesh.owned(), Assign{depth});
  halo::Exchange<float>(mesh, halo, halo::Corners::with)({depth});
  return depth;
}

std::vector<int> row_starts_of(const std::vector<Gauge>& gauges, Index rows) {
  std::vector<int> starts(rows + 1);
  for (const Gauge& gauge : gauges) ++starts[gauge.j + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return starts;
}

void take_sample(const Recorder& recorder, const Field<float>& height, Index sample) {
  for_each_index(
      "easywave: sample", recorder.count, KOKKOS_LAMBDA(Index k) {
        const Gauge gauge = recorder.gauges[k];
        recorder.record(sample, static_cast<int>(k), height(gauge.i, gauge.j));
      });
}

/// The first and the last disturbed column of each row; the first is the greater if it has none.
std::vector<int> disturbed_columns(const Box& nodes, const Field<float>& height,
                                   const Field<float>& peak, const Field<float>& arrival,
                                   float least) {
  const Kokkos::View<int*, MemorySpace> ends("easywave: disturbed", 2 * nodes.height());
  const auto width = static_cast<int>(nodes.width());
  for_each_index(
      "easywave: disturbed", 2 * nodes.height(), KOKKOS_LAMBDA(Index k) {
        const auto j = static_cast<int>(k / 2);
        const int step = k % 2 == 0 ? 1 : -1;
        int i = step > 0 ? 0 : width - 1;
        while (i >= 0 && i < width && math::fabs(height(i, j)) <= least && peak(i, j) <= least &&
               std::isnan(arrival(i, j))) {
          i += step;
        }
        ends(k) = i;
      });
  return to_host(ends);
}

template <bool Rotating>
class OceanOf : public Ocean {
public:
  using Kernel = LongWaves<Rotating>;
  using Sweep = sweep::Sweep<Kernel>;

  static Index stride(int sweep_depth) {
    const int longest = Blocks::side / Sweep::halo(1);
    return round_down(longest, std::min(Sweep::depth(sweep_depth), longest));
  }

  OceanOf(OceanSetup setup, const Decomposition& mesh)
      : mesh_(mesh),
        owned_(mesh.owned()),
        stride_(stride(setup.sweep_depth)),
        is_sampled_(setup.samples > 0),
        depth_(depth_field(std::move(setup.depth), mesh, Sweep::halo(setup.sweep_depth))),
        h_("height", mesh, depth_.halo()),
        m_("east flux", mesh, depth_.halo()),
        n_("north flux", mesh, depth_.halo()),
        peak_("peak", mesh, depth_.halo()),
        arrival_("arrival", mesh, depth_.halo()),
        rows_(to_device("easywave: rows", setup.rows)),
        gauges_(to_device("easywave: gauges", setup.gauges)),
        row_starts_(
            to_device("easywave: gauge rows", row_starts_of(setup.gauges, owned_.height()))),
        // A CPU also takes the sample that would precede the step after the last.
        series_("easywave: series", (setup.samples + 1) * setup.gauges.size()),
        activity_(mesh, depth_, setup.skips_still),
        kernel_{rows_.data(),
                setup.time_step,
                setup.least_height,
                setup.arrival_height,
                activity_.awake(),
                {gauges_.data(), row_starts_.data(), series_.data(),
                 static_cast<int>(gauges_.size()), setup.steps_between_samples}},
        sweep_("easywave: steps", mesh, setup.sweep_depth, tile_rows) {
    arrival_.fill(nan);
  }

  void lift(const Patch& uplift) override {
    for_each_value("easywave: lift", uplift, owned_, AddAtSea{h_.current, depth_});
    is_changed_ = true;
  }

  void advance(Index first, Index count) override {
    const Index every = kernel_.recorder.every;
    for (Index step = first, end = 0; step < first + count; step = end) {
      if (is_changed_ || step % stride_ == 0) {
        activity_.look({h_.current, m_.current, n_.current}, step, is_changed_);
        is_changed_ = false;
      }
      end = std::min(first + count, round_down(step, stride_) + stride_);
      if (is_sampled_ && step % every == 0) take_sample(kernel_.recorder, h_.current, step / every);
      // A CPU samples within its passes as well; a GPU's have to end.
      if (is_sampled_ && on_gpu) end = std::min(end, round_down(step, every) + every);
      sweep_.advance(kernel_, {h_, m_, n_, depth_, peak_, arrival_}, end - step, step);
    }
  }

  [[nodiscard]] Slab slab(Quantity quantity, const Box& nodes) const override {
    const std::array fields{&depth_, &h_.current, &m_.current, &n_.current, &peak_, &arrival_};
    return fields.at(static_cast<int>(quantity))->slab(nodes);
  }

  [[nodiscard]] Slab series(Index samples) const override {
    const Index count = kernel_.recorder.count;
    return Slab::of({0, count, 0, samples}, series_.data(), count,
                    on_gpu ? Slab::Memory::device : Slab::Memory::host);
  }

  [[nodiscard]] double updates(Index end) const override { return activity_.updates(end); }

  [[nodiscard]] double highest_crest() const override {
    return max_over_cells("easywave: highest crest", mesh_, peak_);
  }

  [[nodiscard]] Box disturbed(float least) const override {
    const std::vector<int> columns = disturbed_columns(owned_, h_.current, peak_, arrival_, least);
    // The greatest of −x, x, −y and y.
    std::array<double, 4> ends{};
    ends.fill(-longest_side);
    for (Index j = 0; j < owned_.height(); ++j) {
      const Index west = owned_.x0 + columns[2 * j];
      const Index east = owned_.x0 + columns[2 * j + 1];
      const std::array row{-west, east, -(owned_.y0 + j), owned_.y0 + j};
      for (int k = 0; k < 4 && west <= east; ++k) ends[k] = std::max<double>(ends[k], row[k]);
    }
    mesh_.comm.max(ends);
    return {-std::llround(ends[0]), std::llround(ends[1]) + 1, -std::llround(ends[2]),
            std::llround(ends[3]) + 1};
  }

  [[nodiscard]] Patch fetch(Quantity quantity, const Box& nodes) const override {
    Patch patch{nodes.clipped_to(owned_), {}};
    if (patch.box.empty()) return {};
    device::fence();
    io::HostCopy copy(slab(quantity, patch.box));
    const Slab held = copy.slab();
    patch.values.reserve(patch.box.cells());
    for (Index j = 0; j < patch.box.height(); ++j) {
      const float* row = static_cast<const float*>(held.first) + j * held.pitch;
      patch.values.insert(patch.values.end(), row, row + patch.box.width());
    }
    return patch;
  }

private:
  Decomposition mesh_;
  Box owned_;
  Index stride_;
  bool is_sampled_;
  /// By something other than a step.
  bool is_changed_ = true;
  Field<float> depth_;
  DoubleBuffer<float> h_;
  DoubleBuffer<float> m_;
  DoubleBuffer<float> n_;
  Field<float> peak_;
  Field<float> arrival_;
  Kokkos::View<Row*, MemorySpace> rows_;
  Kokkos::View<Gauge*, MemorySpace> gauges_;
  Kokkos::View<int*, MemorySpace> row_starts_;
  Kokkos::View<float*, MemorySpace> series_;
  Activity activity_;
  Kernel kernel_;
  Sweep sweep_;
};

}  // namespace

int Ocean::halo(bool rotates, int sweep_depth) {
  return rotates ? OceanOf<true>::Sweep::halo(sweep_depth)
                 : OceanOf<false>::Sweep::halo(sweep_depth);
}

Index Ocean::stride(bool rotates, int sweep_depth) {
  return rotates ? OceanOf<true>::stride(sweep_depth) : OceanOf<false>::stride(sweep_depth);
}

std::unique_ptr<Ocean> Ocean::create(OceanSetup setup, const Decomposition& mesh) {
  if (setup.rotates) return std::make_unique<OceanOf<true>>(std::move(setup), mesh);
  return std::make_unique<OceanOf<false>>(std::move(setup), mesh);
}

}  // namespace miniapp::easywave
