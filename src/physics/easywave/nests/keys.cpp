#include "easywave/nests/keys.hpp"

#include "easywave/coast/boundary.hpp"
#include "easywave/keys.hpp"

namespace miniapp::easywave::nests {

Schema keys() {
  const auto range = [](const char* name, const char* help, const char* unit) {
    return Key::real(name, help).list_of(2).in(unit).optional();
  };
  const std::vector<Key> members{
      Key::text("name", "Letters and digits; the names of its results start with it"),
      Key::text("parent", "The name of an earlier nest; by default, the outermost grid").optional(),
      Key::path("file", "Its relief; where that has no value, the parent's serves").optional(),
      Key::text("variable", "The array to read, if a netCDF file has several").optional(),
      Key::real("nodata", "The no-data value, if the file does not declare one").optional(),
      range("longitudes", "Its rough limits; by default, the file's", "°")
          .at_least(-360)
          .at_most(720),
      range("latitudes", "Its rough limits; by default, the file's", "°").at_least(-90).at_most(90),
      range("x", "In place of the longitudes, on a Cartesian grid", "m"),
      range("y", "In place of the latitudes, on a Cartesian grid", "m"),
      Key::integer("ratio", "So many of its cells span one of its parent's")
          .at_least(2)
          .at_most(9)
          .by_default(3),
  };
  return {
      Key::records("nests", members, "Finer grids within the grid, which flood the land")
          .optional(),
      Key::choice("model.nesting", {"one-way", "two-way"},
                  "Whether nests act back on their parents; by default one-way")
          .optional(),
  };
}

void check_keys(const Parameters& parameters) {
  if (!has_nests(parameters)) {
    if (is_two_way(parameters)) parameters.refuse("model.nesting", "needs nests");
    return;
  }
  if (stands_in_for_easywave(parameters)) {
    parameters.refuse("nests",
                      "cannot go with original.label, since easyWave's files have one grid");
  }
  if (parameters.real("ssh.arrival") < 0) {
    parameters.refuse("ssh.arrival", "must be a height in a case with nests, not a fraction");
  }
  if (!is_two_way(parameters)) return;
  if (!is_nonlinear(parameters)) {
    parameters.refuse("model.nesting", "can be two-way only with model.equations: nonlinear");
  }
  for (const char* side : coast::side_names) {
    if (!parameters.has(fmt::format("boundary.{}_series", side))) continue;
    parameters.refuse("model.nesting",
                      "cannot be two-way with a driven boundary, whose energy "
                      "would hide an instability from the guard");
  }
}

}  // namespace miniapp::easywave::nests
