#include "tealeaf/materials.hpp"

#include <miniapp/device.hpp>
#include <miniapp/mesh.hpp>

#include "tealeaf/cell_mask.hpp"

namespace miniapp::tealeaf {
namespace {

void paint(const CellMask& mask, Materials::Number number, const Box& owned,
           const Field<Materials::Number>& numbers) {
  for_each_cell(
      "tealeaf: paint", mask.box().clipped_to(owned).relative_to(owned),
      KOKKOS_LAMBDA(int i, int j) {
        if (mask.covers(owned.x0 + i, owned.y0 + j)) numbers(i, j) = number;
      });
}

}  // namespace

Materials::Materials(const Settings& settings, const Decomposition& mesh)
    : numbers_("state", mesh, 0), table_("materials", settings.states.size()) {
  std::vector<Material> table;
  for (const State& state : settings.states) {
    paint(CellMask(state.shape, settings), static_cast<Number>(table.size()), mesh.owned(),
          numbers_);
    table.push_back(state.material);
  }
  device::copy_from_host(table_.data(), table.data(), table.size() * sizeof(Material));
}

}  // namespace miniapp::tealeaf
