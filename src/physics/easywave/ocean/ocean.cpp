#include "easywave/ocean/ocean.hpp"

#include <limits>
#include <optional>

#include <miniapp/device.hpp>
#include <miniapp/sweep.hpp>

#include "easywave/legacy/disturbed_region.hpp"
#include "easywave/nests/sea.hpp"
#include "easywave/ocean/energy.hpp"
#include "easywave/ocean/long_waves.hpp"
#include "easywave/ocean/replay.hpp"

namespace miniapp::easywave {
namespace {

/// Shorter tiles follow the active blocks more closely, but recompute more rows of tile overlap. At
/// the default depths without rotation, a tile is 6 times as tall as its overlap on a GPU, and
/// about 10 times on a CPU.
constexpr int tile_rows = on_gpu ? 24 : 128;

constexpr float nan = std::numeric_limits<float>::quiet_NaN();

/// A copy of a patch in device memory, addressed by local indices.
struct DevicePatch {
  /// Consumes the patch, so that its host memory is freed at once.
  DevicePatch(Patch&& given, const Box& owned)
      : box(given.box.relative_to(owned)),
        values(to_device("easywave: patch", Patch(std::move(given)).values)) {}

  Box box;
  Kokkos::View<float*, MemorySpace> values;
};

/// Raises the surface by the floor's uplift, h += u, at every owned node of the sea.
void raise_surface(const DevicePatch& uplift, const Field<float>& height, const Field<float>& peak,
                   const Field<float>& depth, const Decomposition& mesh) {
  const Box interior = interior_nodes(mesh.cells(), mesh.periodic.x).relative_to(mesh.owned());
  const Box box = uplift.box;
  const auto values = uplift.values;
  for_each_cell(
      "easywave: add uplift", box.clipped_to(mesh.local()), KOKKOS_LAMBDA(int i, int j) {
        if (!(depth(i, j) > 0)) return;
        height(i, j) += values((j - box.y0) * box.width() + i - box.x0);
        // A boundary node loses water in the very next step, so its maximum is recorded here.
        if (!interior.contains(i, j)) peak(i, j) = larger(height(i, j), peak(i, j));
      });
}

/// Consumes the patch, so that its host memory is freed before the other fields are made.
Field<float> depth_field(Patch&& given, const Decomposition& mesh, int halo) {
  const Patch patch = std::move(given);
  Field<float> depth("depth", mesh, halo);
  depth.fill(nan);
  for (const Box& band : bands_of(mesh.owned())) copy_from_host(patch, depth.slab(band));
  halo::Exchange<float>(mesh, halo, halo::Corners::with)({depth});
  return depth;
}

/// Sets the Coriolis weight of each node's north-east corner:
///
///     c = coriolis / (D + D_e + D_n + D_ne)
///
/// It is 0 beside a boundary with easyWave's condition, since the fluxes along such a boundary obey
/// no energy balance.
void set_coriolis_weights(const Field<float>& corner, const Field<float>& depth,
                          const RowCoefficients* rows, OpenBoundary boundaries,
                          const Decomposition& mesh) {
  const Box owned = mesh.owned();
  const Box interior = interior_nodes(mesh.cells(), mesh.periodic.x).relative_to(owned);
  for_each_cell(
      "easywave: corners", mesh.local(), KOKKOS_LAMBDA(int i, int j) {
        const float water = larger(depth(i, j), 0.0F) + larger(depth(i + 1, j), 0.0F) +
                            larger(depth(i, j + 1), 0.0F) + larger(depth(i + 1, j + 1), 0.0F);
        const bool is_interior = interior.contains(i, j) && interior.contains(i + 1, j + 1);
        const bool has_weight = water > 0 && (is_interior || boundaries == OpenBoundary::flather);
        corner(i, j) = has_weight ? rows[owned.y0 + j].coriolis / water : 0;
      });
  halo::Exchange<float>(mesh, depth.halo(), halo::Corners::with)({corner});
}

template <bool Rotating>
class OceanOf : public Ocean {
public:
  template <OpenBoundary Condition>
  using SweepOf = sweep::Sweep<LongWaves<Rotating, Condition>>;
  /// Both boundary conditions need the same blocking depth and halo.
  using Sweep = SweepOf<OpenBoundary::flather>;

  static Index stride(int sweep_depth) {
    const int longest = Blocks::side / Sweep::reach(1);
    return round_down(longest, std::min(Sweep::depth(sweep_depth), longest));
  }

  OceanOf(OceanSetup setup, const Decomposition& mesh)
      : mesh_(mesh),
        owned_(mesh.owned()),
        stride_(stride(setup.sweep_depth)),
        easywave_steps_(setup.easywave_steps),
        series_(setup.series),
        lifted_(mesh.local()),
        depth_(depth_field(std::move(setup.depth), mesh, Sweep::halo(setup.sweep_depth))),
        h_("height", mesh, depth_.halo()),
        m_("east flux", mesh, depth_.halo()),
        n_("north flux", mesh, depth_.halo()),
        peak_("peak", mesh, depth_.halo()),
        arrival_("arrival", mesh, depth_.halo()),
        rows_(to_device("easywave: rows", setup.rows)),
        active_blocks_(mesh, depth_, setup.skips_still),
        settings_{rows_.data(),
                  setup.time_step,
                  setup.zero_threshold,
                  setup.arrival_threshold,
                  active_blocks_.active(),
                  series_ != nullptr ? series_->recorder() : Recorder<float>{}},
        // Only replayed steps come fast enough for an ensemble's members to fill the GPU together.
        sweep_("easywave: steps", mesh, setup.sweep_depth, tile_rows,
               replays() ? device::concurrent_runs() : 1),
        neighbours_(mesh, 1, halo::Corners::with, 2) {
    arrival_.fill(nan);
    if (Rotating) corner_ = Field<float>("corner", mesh, depth_.halo());
    if (easywave_steps_ > 0) {
      easywave_sweep_.emplace("easywave: steps", mesh, setup.sweep_depth, tile_rows);
    }
    if (replays()) replay_.emplace();
    for (Patch& uplift : setup.uplifts) uplifts_.emplace_back(std::move(uplift), owned_);
  }

  void add_uplift(Index uplift) override {
    const DevicePatch& patch = uplifts_.at(uplift);
    raise_surface(patch, h_.current, peak_, depth_, mesh_);
    lifted_ = lifted_ ? mesh_.local() : patch.box;
    filled_ghosts_ = 0;
  }

  void advance(Index first, Index count) override {
    // Two strides swap the buffers an even number of times.
    const Index replayed = 2 * stride_;
    const Index end = first + count;
    for (Index step = first; step < end;) {
      // The first stride with Flather's condition allocates, which a capture must not.
      const bool is_routine = !lifted_ && step % stride_ == 0 && has_made_stride_;
      if (replay_ && is_routine && step + replayed <= end) {
        replay_->run(step, h_.current, [&](const Index* from) { launch_counted(from, replayed); });
        step += replayed;
      } else {
        step = launch_within_stride(step, end);
      }
    }
  }

  [[nodiscard]] Slab slab(Quantity quantity, const Box& nodes) const override {
    const std::array fields{&depth_, &h_.current, &m_.current, &n_.current, &peak_, &arrival_};
    return fields.at(static_cast<int>(quantity))->slab(nodes);
  }

  [[nodiscard]] nests::Sea sea() const override {
    return {h_.current, depth_, m_.current, n_.current};
  }

  [[nodiscard]] double updates(Index end) const override { return active_blocks_.updates(end); }

  [[nodiscard]] balance::Workload workload() const override {
    return active_blocks_.workload(mesh_, 1);
  }

  [[nodiscard]] double energy() override { return total_energy(energy_density(), mesh_); }

  [[nodiscard]] Box most_energetic_node() override { return peak_of(energy_density(), mesh_); }

  [[nodiscard]] double highest_crest() const override {
    return max_or_nan_over_cells("easywave: highest crest", mesh_, peak_);
  }

  [[nodiscard]] Box disturbed(float least) const override {
    return disturbed_region(mesh_, h_.current, peak_, arrival_, least);
  }

  [[nodiscard]] Patch fetch(Quantity quantity, const Box& nodes) const override {
    const Box mine = nodes.clipped_to(owned_);
    return mine.empty() ? Patch{} : copy_to_host<float>(slab(quantity, mine));
  }

private:
  [[nodiscard]] bool replays() const {
    return series_ == nullptr && device::LaunchGraph::is_worthwhile();
  }

  /// Makes steps up to the next update or sample, or to `end`, and returns the step that follows.
  Index launch_within_stride(Index step, Index end) {
    if (lifted_ || step % stride_ == 0) update_blocks(step);
    end = std::min(end, round_down(step, stride_) + stride_);
    const Index every = settings_.recorder.every;
    if (series_ != nullptr && step % every == 0) series_->record(step / every, h_.current);
    // A CPU samples inside a temporal block, but on a GPU the block must end at each sample.
    if (series_ != nullptr && on_gpu) end = std::min(end, round_down(step, every) + every);
    if (step < easywave_steps_) {
      end = std::min(end, easywave_steps_);
      make_steps<OpenBoundary::easywave>(*easywave_sweep_, step, end - step);
    } else {
      make_steps<OpenBoundary::flather>(sweep_, step, end - step);
      has_made_stride_ = has_made_stride_ || end - step == stride_;
    }
    return end;
  }

  /// Launches whole strides, whose steps are numbered from a value in device memory.
  void launch_counted(const Index* first_step, Index count) {
    active_blocks_.count_from(first_step);
    sweep_.count_from(first_step);
    for (Index step = 0; step < count; step += stride_) {
      update_blocks(step);
      make_steps<OpenBoundary::flather>(sweep_, step, stride_);
    }
    active_blocks_.count_from(nullptr);
    sweep_.count_from(nullptr);
  }

  void update_blocks(Index step) {
    active_blocks_.update({h_.current, m_.current, n_.current}, step, lifted_.value_or(Box{}));
    lifted_.reset();
  }

  template <OpenBoundary Condition>
  void make_steps(SweepOf<Condition>& sweep, Index first, Index count) {
    LongWaves<Rotating, Condition> kernel{settings_};
    if constexpr (Rotating) {
      if (weights_set_for_ != Condition)
        set_coriolis_weights(corner_, depth_, rows_.data(), Condition, mesh_);
      weights_set_for_ = Condition;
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
  /// The last temporal block left this many layers of ghost cells up to date.
  int filled_ghosts_ = 0;
  Index easywave_steps_;
  const TimeSeries<float>* series_;
  /// The local nodes that the source or a restart has changed since the active blocks were updated.
  std::optional<Box> lifted_;
  Field<float> depth_;
  DoubleBuffer<float> h_;
  DoubleBuffer<float> m_;
  DoubleBuffer<float> n_;
  Field<float> peak_;
  Field<float> arrival_;
  Field<float> corner_;
  std::optional<OpenBoundary> weights_set_for_;
  std::vector<DevicePatch> uplifts_;
  Kokkos::View<RowCoefficients*, MemorySpace> rows_;
  ActiveBlocks active_blocks_;
  LongWaveSettings settings_;
  Sweep sweep_;
  std::optional<SweepOf<OpenBoundary::easywave>> easywave_sweep_;
  halo::Exchange<float> neighbours_;
  std::optional<Replay> replay_;
  bool has_made_stride_ = false;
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
