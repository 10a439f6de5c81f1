#include "miniapp/detail/app/output/formats.hpp"

#include <algorithm>

#include "miniapp/detail/app/output/point_tables.hpp"
#include "miniapp/detail/core/runtime/log.hpp"
#include "miniapp/detail/io/cf/axes.hpp"

namespace miniapp::app {
namespace {

io::cf::ReferenceSystems reference_systems_of(const Parameters& parameters) {
  io::cf::ReferenceSystems systems;
  if (parameters.has("output.epoch")) {
    const auto epoch = io::cf::parse_epoch(parameters.text("output.epoch"));
    if (!epoch) {
      parameters.refuse("output.epoch", "must be a date in UTC, such as 2011-03-11T05:46:24");
    }
    systems.epoch = *epoch;
  }
  if (!parameters.has("output.crs")) return systems;
  systems.projection = io::cf::parse_projection(parameters.text("output.crs"));
  if (!systems.projection) {
    parameters.refuse("output.crs",
                      "must name a projection, by a code such as EPSG:32654 or by well-known text "
                      "that starts with PROJCS or PROJCRS; maps in degrees need none");
  }
  return systems;
}

}  // namespace

Schema Formats::keys() {
  return {
      Key::flag("output.netcdf",
                "Write results and snapshots as netCDF too; auto: if they hold maps")
          .or_auto()
          .by_default("auto"),
      Key::flag("output.csv",
                "Write series at named points as CSV too; auto: up to a million values")
          .or_auto()
          .by_default("auto"),
      Key::integer("output.compression", "The deflate level of results and snapshots; 0 for none")
          .at_least(0)
          .at_most(9)
          .by_default(0),
      Key::text("output.epoch",
                "The date of the time 0 in UTC, such as 2011-03-11T05:46:24; by "
                "default the start of 1970")
          .optional(),
      Key::text("output.crs",
                "The projection of maps in metres, as EPSG:32654 or as well-known text")
          .optional(),
  };
}

void Formats::check(const Parameters& parameters) { reference_systems_of(parameters); }

Formats::Formats(const Parameters& parameters)
    : parameters_(parameters), systems_(reference_systems_of(parameters)) {}

void Formats::require_projected(const std::vector<Variable>& variables) const {
  if (std::ranges::none_of(variables, io::cf::is_projected)) {
    parameters_.refuse("output.crs", "is for maps in metres, and this run has none");
  }
}

void Formats::write_snapshot(const Communicator& comm, const RunFolder& folder,
                             const std::vector<Variable>& variables,
                             const io::FileHeader& header) const {
  write_arrays(comm, folder / RunFolder::snapshot(header.step), variables, header,
               /*has_time=*/true);
}

void Formats::write_result(const Communicator& comm, const RunFolder& folder,
                           const std::vector<Variable>& variables,
                           const io::FileHeader& header) const {
  write_arrays(comm, folder / RunFolder::result, variables, header, /*has_time=*/false);
  const PointTables tables(variables);
  if (tables.empty() || !is_on("output.csv", true)) return;
  tables.write_points(comm, folder / RunFolder::result_points);
  // Text is written some twenty times as slowly as an array.
  constexpr Index most_values = 1'000'000;
  if (is_on("output.csv", tables.series_values() <= most_values)) {
    tables.write_series(comm, folder / (tables.has_members() ? RunFolder::result_members
                                                             : RunFolder::result_series));
  } else {
    log::info(fmt::format("the series have {} values; set output.csv to true to get them as CSV",
                          tables.series_values()));
  }
}

void Formats::write_member(const RunFolder& folder, Index member,
                           const std::vector<Variable>& variables,
                           const io::FileHeader& header) const {
  write_arrays(Communicator::self(), folder / RunFolder::member(member), variables, header,
               /*has_time=*/false);
}

void Formats::write_arrays(const Communicator& comm, const std::filesystem::path& path,
                           const std::vector<Variable>& variables, const io::FileHeader& header,
                           bool has_time) const {
  io::FileOptions options{
      .has_time = has_time,
      .compression = static_cast<int>(parameters_.integer("output.compression")),
      .systems = systems_};
  io::write_variables(comm, path, variables, header, options);
  if (!is_on("output.netcdf", std::ranges::any_of(variables, io::cf::is_map))) return;
  options.is_netcdf = true;
  io::write_variables(comm, RunFolder::as_netcdf(path), variables, header, options);
}

bool Formats::is_on(const char* key, bool if_auto) const {
  return parameters_.text(key) == "auto" ? if_auto : parameters_.flag(key);
}

}  // namespace miniapp::app
