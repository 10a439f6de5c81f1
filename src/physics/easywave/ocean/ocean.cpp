#include "easywave/ocean/ocean.hpp"

#include <limits>
#include <optional>

#include <miniapp/device.hpp>
#include <miniapp/sweep.hpp>

#include "easywave/ocean/energy.hpp"
#include "easywave/ocean/long_waves.hpp"

namespace miniapp::easywave {
namespace {

/// Shorter tiles follow the wave more closely, but repeat more rows.
constexpr int tile_rows = on_gpu ? 24 : 128;

constexpr float nan = std::numeric_limits<float>::quiet_NaN();

/// A patch in device memory, by local indices.
struct DevicePatch {
  /// Takes the patch, so that its memory is free at once.
  DevicePatch(Patch&& given, const Box& owned)
      : box(given.box.relative_to(owned)),
        values(to_device("easywave: patch", Patch(std::move(given)).values)) {}

  Box box;
  Kokkos::View<float*, MemorySpace> values;
};

/// Calls use(i, j, value) on the device, for each of a patch's nodes that this rank owns.
template <class Use>
void for_each_value(const char* name, const DevicePatch& patch, const Box& local, const Use& use) {
  for_each_cell(
      name, patch.box.clipped_to(local), KOKKOS_LAMBDA(int i, int j) {
        use(i, j, patch.values((j - patch.box.y0) * patch.box.width() + i - patch.box.x0));
      });
}

struct Assign {
  KOKKOS_FUNCTION void operator()(int i, int j, float value) const { field(i, j) = value; }
  Field<float> field;
};

struct AddAtSea {
  KOKKOS_FUNCTION void operator()(int i, int j, float value) const {
    if (!(depth(i, j) > 0)) return;
    height(i, j) += value;
    // An edge lets water out before the step can record it.
    if (!inner.contains(i, j)) peak(i, j) = larger(height(i, j), peak(i, j));
  }
  Field<float> height;
  Field<float> depth;
  Field<float> peak;
  Box inner;
};

Field<float> depth_field(Patch&& given, const Decomposition& mesh, int halo) {
  const DevicePatch patch(std::move(given), mesh.owned());
  Field<float> depth("depth", mesh, halo);
  depth.fill(nan);
  for_each_value("easywave: depth", patch, mesh.local(), Assign{depth});
  halo::Exchange<float>(mesh, halo, halo::Corners::with)({depth});
  return depth;
}

/// Sets the Coriolis weight of each node's north-east corner. It is 0 beside an edge that follows
/// easyWave's rule, since the fluxes along such an edge obey no energy balance.
void weigh_corners(const Field<float>& corner, const Field<float>& depth, const Row* rows,
                   EdgeRule edges, const Decomposition& mesh) {
  const Box owned = mesh.owned();
  const Box inner = inner_nodes(mesh.cells(), mesh.periodic.x).relative_to(owned);
  for_each_cell(
      "easywave: corners", mesh.local(), KOKKOS_LAMBDA(int i, int j) {
        const float water = larger(depth(i, j), 0.0F) + larger(depth(i + 1, j), 0.0F) +
                            larger(depth(i, j + 1), 0.0F) + larger(depth(i + 1, j + 1), 0.0F);
        const bool is_inner = inner.contains(i, j) && inner.contains(i + 1, j + 1);
        const bool turns = water > 0 && (is_inner || edges == EdgeRule::flather);
        corner(i, j) = turns ? rows[owned.y0 + j].turn / water : 0;
      });
  halo::Exchange<float>(mesh, depth.halo(), halo::Corners::with)({corner});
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
  template <EdgeRule Edges>
  using SweepOf = sweep::Sweep<LongWaves<Rotating, Edges>>;
  /// Both rules take the same depth and halo.
  using Sweep = SweepOf<EdgeRule::flather>;

  static Index stride(int sweep_depth) {
    const int longest = Blocks::side / Sweep::reach(1);
    return round_down(longest, std::min(Sweep::depth(sweep_depth), longest));
  }

  OceanOf(OceanSetup setup, const Decomposition& mesh)
      : mesh_(mesh),
        owned_(mesh.owned()),
        stride_(stride(setup.sweep_depth)),
        easywave_steps_(setup.easywave_steps),
        is_sampled_(setup.samples > 0),
        lifted_(mesh.local()),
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
        settings_{rows_.data(),
                  setup.time_step,
                  setup.least_height,
                  setup.arrival_height,
                  activity_.awake(),
                  {gauges_.data(), row_starts_.data(), series_.data(),
                   static_cast<int>(gauges_.size()), setup.steps_between_samples}},
        sweep_("easywave: steps", mesh, setup.sweep_depth, tile_rows),
        neighbours_(mesh, 1, halo::Corners::with, 2) {
    arrival_.fill(nan);
    if (Rotating) corner_ = Field<float>("corner", mesh, depth_.halo());
    if (easywave_steps_ > 0) {
      easywave_sweep_.emplace("easywave: steps", mesh, setup.sweep_depth, tile_rows);
    }
    for (Patch& uplift : setup.uplifts) uplifts_.emplace_back(std::move(uplift), owned_);
  }

  void lift(Index uplift) override {
    const DevicePatch& patch = uplifts_.at(uplift);
    const Box inner = inner_nodes(mesh_.cells(), mesh_.periodic.x).relative_to(owned_);
    for_each_value("easywave: lift", patch, mesh_.local(),
                   AddAtSea{h_.current, depth_, peak_, inner});
    lifted_ = lifted_ ? mesh_.local() : patch.box;
    filled_ghosts_ = 0;
  }

  void advance(Index first, Index count) override {
    const Index every = settings_.recorder.every;
    for (Index step = first, end = 0; step < first + count; step = end) {
      if (lifted_ || step % stride_ == 0) {
        activity_.look({h_.current, m_.current, n_.current}, step, lifted_.value_or(Box{}));
        lifted_.reset();
      }
      end = std::min(first + count, round_down(step, stride_) + stride_);
      if (is_sampled_ && step % every == 0)
        take_sample(settings_.recorder, h_.current, step / every);
      // A CPU samples within its passes as well; a GPU's have to end.
      if (is_sampled_ && on_gpu) end = std::min(end, round_down(step, every) + every);
      if (step < easywave_steps_) {
        end = std::min(end, easywave_steps_);
        make_steps<EdgeRule::easywave>(*easywave_sweep_, step, end - step);
      } else {
        make_steps<EdgeRule::flather>(sweep_, step, end - step);
      }
    }
  }

  [[nodiscard]] Slab slab(Quantity quantity, const Box& nodes) const override {
    const std::array fields{&depth_, &h_.current, &m_.current, &n_.current, &peak_, &arrival_};
    return fields.at(static_cast<int>(quantity))->slab(nodes);
  }

  [[nodiscard]] Slab series(Index first, Index end) const override {
    const Index count = settings_.recorder.count;
    return Slab::of({0, count, first, end}, series_.data() + first * count, count,
                    on_gpu ? Slab::Memory::device : Slab::Memory::host);
  }

  [[nodiscard]] double updates(Index end) const override { return activity_.updates(end); }

  [[nodiscard]] double energy() override { return total_energy(energy_density(), mesh_); }

  [[nodiscard]] Box most_energetic_node() override { return peak_of(energy_density(), mesh_); }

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
  template <EdgeRule Edges>
  void make_steps(SweepOf<Edges>& sweep, Index first, Index count) {
    LongWaves<Rotating, Edges> kernel{settings_};
    if constexpr (Rotating) {
      if (weighed_for_ != Edges) weigh_corners(corner_, depth_, rows_.data(), Edges, mesh_);
      weighed_for_ = Edges;
      sweep.advance(kernel, {h_, m_, n_, depth_, peak_, arrival_, corner_}, count, first,
                    filled_ghosts_);
    } else {
      sweep.advance(kernel, {h_, m_, n_, depth_, peak_, arrival_}, count, first, filled_ghosts_);
    }
    filled_ghosts_ = sweep.filled_ghosts();
  }

  EnergyDensity<Rotating> energy_density() {
    neighbours_({h_.current, m_.current});
    return {h_.current, m_.current, n_.current, depth_, corner_, rows_.data() + owned_.y0};
  }

  Decomposition mesh_;
  Box owned_;
  Index stride_;
  /// The depth to which the last pass has left ghost cells up to date.
  int filled_ghosts_ = 0;
  Index easywave_steps_;
  bool is_sampled_;
  /// The local nodes that something other than a step has changed since the last look, if any.
  std::optional<Box> lifted_;
  Field<float> depth_;
  DoubleBuffer<float> h_;
  DoubleBuffer<float> m_;
  DoubleBuffer<float> n_;
  Field<float> peak_;
  Field<float> arrival_;
  Field<float> corner_;
  std::optional<EdgeRule> weighed_for_;
  std::vector<DevicePatch> uplifts_;
  Kokkos::View<Row*, MemorySpace> rows_;
  Kokkos::View<Gauge*, MemorySpace> gauges_;
  Kokkos::View<int*, MemorySpace> row_starts_;
  Kokkos::View<float*, MemorySpace> series_;
  Activity activity_;
  LongWaveSettings settings_;
  Sweep sweep_;
  std::optional<SweepOf<EdgeRule::easywave>> easywave_sweep_;
  halo::Exchange<float> neighbours_;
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
