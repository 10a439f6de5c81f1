#include "miniapp/detail/core/case/schema.hpp"

#include <gmock/gmock.h>

#include "miniapp/detail/core/case/yaml.hpp"

namespace miniapp {
namespace {

Parameters load(const std::string& text) {
  const Schema schema{
      Key::integer("mesh.cells", "Cells").list_of(2).at_least(1).by_default({4, 4}),
      Key::real("time.step", "Step").above(0).by_default(0.5),
      Key::choice("solver", {"cg", "jacobi"}, "Solver").by_default("cg"),
      Key::flag("verbose", "Talk").by_default(false),
      Key::path("grid", "Grid").optional(),
      Key::records("states", {Key::real("density", "Density")}, "States").optional()};
  return check_case(schema, parse_yaml(text, "/cases/a.yaml"), "/cases/a.yaml");
}

TEST(Schema, FillsInDefaults) {
  const Parameters parameters = load("solver: Jacobi\nstates:\n  - density: 1d2\n");
  EXPECT_EQ(parameters.extent("mesh.cells"), (Extent{4, 4}));
  EXPECT_EQ(parameters.text("solver"), "jacobi");
  EXPECT_EQ(parameters.records("states").at(0).real("density"), 100);
  EXPECT_FALSE(parameters.has("grid"));
}

TEST(Schema, TakesPathsFromTheCaseFile) {
  EXPECT_EQ(load("grid: é & 'a'.grd").path("grid"), "/cases/é & 'a'.grd");
}

TEST(Schema, PrintsACaseThatReadsBackTheSame) {
  const std::string printed = to_yaml(load("grid: '#a: [b]'\ntime.step: 1e-15").tree());
  EXPECT_EQ(to_yaml(load(printed).tree()), printed);
  EXPECT_EQ(load(printed).real("time.step"), 1e-15);
}

TEST(Schema, ReadsWhatAWordProcessorHasTouched) {
  const Parameters parameters = load(
      "solver: \u201Cjacobi\u201D\n\u00A0\ntime.step\u200B: 1e\u22122\u00A0\n"
      "mesh.cells: [1,\u00A02]\ngrid: \u2018Bob\u2019s\u00A0a\u2013b\u2019");
  EXPECT_EQ(parameters.text("solver"), "jacobi");
  EXPECT_EQ(parameters.real("time.step"), 0.01);
  EXPECT_EQ(parameters.extent("mesh.cells"), (Extent{1, 2}));
  EXPECT_EQ(parameters.path("grid"), "/cases/Bob\u2019s\u00A0a\u2013b");
}

TEST(Schema, AnAssignmentMayHaveBlanksAndCurlyQuotes) {
  Setting written;
  written.set("mesh.cells ", parse_yaml_value(" [1, 2]", {}));
  written.set("solver", parse_yaml_value("\u201Ccg\u201D", {}));
  EXPECT_EQ(to_yaml(written), "mesh:\n  cells: [1, 2]\nsolver: cg");
}

TEST(Schema, NamesTheLineAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"mesh:\n  cels: [1, 2]",
       ":2: unknown key 'mesh.cels'; the nearest valid key is 'mesh.cells'"},
      {"step: 1", ":1: unknown key 'step'; the nearest valid key is 'time.step'"},
      {"solver: cg\n\nsolver: cg", ":3: the key 'solver' is repeated (first on line 1)"},
      {"time:\n  step: 0", ":2: time.step must be above 0"},
      {"time:\n  step: 0,5", "decimal comma"},
      {"time:\n  step: nan", "finite"},
      {"time:\n  step:", "has no value"},
      {"time:\n\tstep: 1", ":2: YAML is indented with spaces"},
      {"time:\n\u2003step: 1", ":2: has a no-break space"},
      {"time: {a: 1, step:\u00A01}", ":1: has a no-break space"},
      {"grid: a.nc\u00A0# relief", ":1: has a no-break space"},
      {"states:\n  \u2013 density: 1", ":2: has a no-break space or a typographic dash"},
      {"solver:cg\nverbose: true", ":1: write 'solver: value'"},
      {"solver = cg", ":1: write 'solver: value'"},
      {"time:\n  step:1", "a colon and a space follow each key"},
      {"time.step: 1\ntime:\n  step: 2", ":2: the key 'time' is repeated"},
      {"- solver: cg", "is no case in YAML"},
      {"mesh.cells: [1.5, 2]", "whole number"},
      {"mesh.cells: [1, 2, 3]", "takes 2 values"},
      {"solver: jacobo", "the nearest is 'jacobi'"},
      {"verbose: maybe", "true or false"},
      {"states:\n  - {}", ":2: density is missing"},
      {"solver: cg\n---\nverbose: true", "second YAML document"},
      {"a: " + std::string(17, '[') + std::string(17, ']'), "past the limits"},
      {"a: &a [*a]", "past the limits"}};
  for (const auto& fault : faults) {
    EXPECT_THAT([&] { load(fault.first); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(fault.second)))
        << fault.first;
  }
}

}  // namespace
}  // namespace miniapp
