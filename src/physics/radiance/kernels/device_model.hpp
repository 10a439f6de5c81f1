#pragma once

#include <memory>
#include <vector>

#include "radiance/kernels/workspace.hpp"
#include "radiance/tables/optics.hpp"

namespace miniapp::radiance {

/// Holds the model in device memory, once for all lanes.
class DeviceModel {
public:
  DeviceModel(Optics optics, const Scene& scene, bool uses_curtis_godson) {
    std::vector<Channel> channels;
    std::vector<DeviceTable> tables;
    std::vector<Grid> grids;
    auto absorber = optics.absorbers.begin();
    for (int channel = 0; channel < scene.channels(); ++channel) {
      const auto first_table = static_cast<int>(tables.size());
      for (; absorber != optics.absorbers.end() && absorber->channel == channel; ++absorber) {
        Table& table = absorber->table;
        const auto grid = static_cast<int>(std::ranges::find(grids, table.grid) - grids.begin());
        if (grid == std::ssize(grids)) grids.push_back(table.grid);
        tables.push_back({keep(std::move(table.first_nodes)), keep(std::move(table.nodes)),
                          keep(std::move(table.guides)), absorber->gas, grid});
      }
      channels.push_back({optics.continua[channel], scene.windows[channel], first_table,
                          static_cast<int>(tables.size())});
    }
    std::vector<Channel> without_continua = channels;
    for (Channel& channel : without_continua) channel.continua = {};
    model_ = {.channels = keep(channels),
              .channels_without_continua = keep(without_continua),
              .sources = keep(std::move(optics.sources)),
              .tables = keep(tables),
              .grids = keep_grids(grids),
              .channel_count = scene.channels(),
              .table_count = static_cast<int>(tables.size()),
              .grid_count = static_cast<int>(grids.size()),
              .gases = static_cast<int>(scene.gases.size()),
              .windows = scene.window_count,
              .carbon_dioxide = scene.gas_number("CO2"),
              .water = scene.gas_number("H2O"),
              .tracing = scene.tracing,
              .uses_curtis_godson = uses_curtis_godson};
  }

  [[nodiscard]] const Model& model() const { return model_; }

private:
  /// Keeps an array alive in device memory, and returns its address. A CPU needs no copy.
  template <class T>
  const T* keep(std::vector<T> values) {
    const auto hold = [this](auto array) {
      const auto held = std::make_shared<decltype(array)>(std::move(array));
      arrays_.push_back(held);
      return held->data();
    };
    if constexpr (on_gpu) {
      return hold(to_device("radiance: model", values));
    } else {
      return hold(std::move(values));
    }
  }

  const DeviceGrid* keep_grids(const std::vector<Grid>& grids) {
    std::vector<DeviceGrid> kept;
    kept.reserve(grids.size());
    for (const Grid& grid : grids) {
      kept.push_back({keep(grid.pressures), keep(grid.first_curves), keep(grid.temperatures),
                      keep(grid.usable), static_cast<int>(grid.pressures.size())});
    }
    return keep(kept);
  }

  std::vector<std::shared_ptr<void>> arrays_;
  Model model_{};
};

}  // namespace miniapp::radiance
