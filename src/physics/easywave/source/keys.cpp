#include "easywave/source/keys.hpp"

#include "easywave/source/fault.hpp"

namespace miniapp::easywave {
namespace {

constexpr double usual_cutoff_fraction = 0.01;

}  // namespace

Schema source_keys() {
  return {
      Key::path("source.file",
                "Faults (.fsp, .param, UCSB, CSV or easyWave's), or a grid of uplift, which may "
                "change in time")
          .optional(),
      Key::integer("source.row", "Take only this row of a table of faults, counting from 1")
          .at_least(1)
          .optional(),
      Key::text("source.units", "Rows of a table by name and slip, such as 2*acsza1 + 3*acszb1-4")
          .optional(),
      Key::choice("source.refpos", {"c", "mt", "mb", "bt", "bb", "sift"},
                  "The point of a fault that a table places, if the table does not say")
          .optional(),
      Key::flag("source.superposable",
                "Lower the defaults of ssh.zero and the cut-off, so that runs can be summed. By "
                "default on with source.units")
          .optional(),
      Key::text("source.variable", "The array to read, if a netCDF file has several").optional(),
      Key::real("source.nodata", "The no-data value of an uplift grid that does not declare one")
          .optional(),
      Key::records("source.faults", fault_keys(), "Faults, in place of a file").optional(),
      Key::choice("source.sampling", {"cell", "node"},
                  "Whether a node gets its cell's mean uplift, or that at the node. By default "
                  "cell, or node with original.label")
          .optional(),
      Key::flag("source.adjust_top", "Lower a fault that sticks out until its top is 10 km down")
          .by_default(false),
      Key::real("source.cutoff_fraction", "Drop uplift below this part of the greatest; 0 for none")
          .at_least(0)
          .at_most(1)
          .by_default(usual_cutoff_fraction),
      Key::real("source.cutoff",
                "Drop uplift below this height; the lower of the two cut-offs applies; 0 for none")
          .in("m")
          .at_least(0)
          .by_default(0),
  };
}

bool is_superposable(const Parameters& parameters) {
  return parameters.has("source.superposable") ? parameters.flag("source.superposable")
                                               : parameters.has("source.units");
}

Parameters with_thresholds_in_force(const Parameters& parameters) {
  if (!is_superposable(parameters)) return parameters;
  Setting keys = parameters.tree();
  const auto lower = [&](std::string_view key, double usual, double value) {
    if (parameters.real(key) == usual)
      keys.set(key, fmt::format("{}", value), parameters.origin(key));
  };
  lower("ssh.zero", usual_zero, superposable_zero);
  lower("source.cutoff_fraction", usual_cutoff_fraction, 0);
  return Parameters(keys);
}

}  // namespace miniapp::easywave
