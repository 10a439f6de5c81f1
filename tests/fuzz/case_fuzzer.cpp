#include "miniapp/detail/core/case/schema.hpp"
#include "miniapp/detail/core/case/yaml.hpp"
#include "support/fuzz.hpp"

void miniapp::test::parse(const std::string& bytes) {
  static const Schema schema{
      Key::choice("physics", {"jacobi", "tealeaf"}, "").by_default("jacobi"),
      Key::integer("mesh.cells", "").list_of(2).at_least(1).optional(),
      Key::real("solver.tolerance", "").above(0).by_default(1e-8),
      Key::flag("output.quiet", "").by_default(false),
      Key::path("grid", "").optional(),
      Key::records("states", {Key::real("density", ""), Key::text("name", "").optional()}, "")
          .optional()};
  to_yaml(check_case(schema, parse_yaml(bytes, "fuzz.yaml")).tree());
}
