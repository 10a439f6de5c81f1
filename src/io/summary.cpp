#include "miniapp/detail/io/summary.hpp"

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "miniapp/detail/core/case/text.hpp"
#include "miniapp/detail/core/runtime/host_memory.hpp"
#include "miniapp/detail/io/files/atomic_file.hpp"
#include "miniapp/detail/io/hdf5/variable_file.hpp"
#include "miniapp/detail/io/provenance.hpp"

namespace miniapp::io {
namespace {

using Json = nlohmann::ordered_json;

Spread spread_of(const Communicator& comm, double value) {
  return {comm.min(value), comm.sum(value) / comm.size(), comm.max(value)};
}

/// Of this rank's timers with that name, however deep in the loop.
double seconds_in_loop(const std::string& name) {
  double seconds = 0;
  for (const std::string& path : timer_names()) {
    if (path.starts_with("loop/") && path.ends_with("/" + name)) {
      seconds += read_timer(path).seconds;
    }
  }
  return seconds;
}

double computing_seconds() {
  // On a GPU, communication is estimated from samples, and could come to more than the loop.
  return std::max(
      read_timer("loop").seconds - seconds_in_loop("halo") - seconds_in_loop("allreduce"), 0.0);
}

Measurements::Phases phases_of_loop(const Communicator& comm) {
  return {spread_of(comm, computing_seconds()), spread_of(comm, seconds_in_loop("halo")),
          spread_of(comm, seconds_in_loop("allreduce")),
          spread_of(comm, seconds_in_loop("hidden"))};
}

Json as_json(const Spread& spread) {
  return {{"min", spread.min}, {"mean", spread.mean}, {"max", spread.max}};
}

Json as_json(const Results::Record& record) {
  Json object = Json::object();
  for (const auto& [name, value] : record) {
    object[name] = std::visit([](const auto& held) { return Json(held); }, value);
  }
  return object;
}

Json as_json(const Results& results) {
  Json object = as_json(results.values);
  for (const auto& [name, rows] : results.tables) {
    object[name] = Json::array();
    for (const Results::Record& row : rows) object[name].push_back(as_json(row));
  }
  return object;
}

Json as_json(const RankTimes& times, const std::vector<Placement>& placements) {
  Json json{{"median_seconds", times.median.seconds}};
  for (const auto& [rank, work] : times.slowest) {
    json["slowest"].push_back(
        {{"rank", rank}, {"host", placements.at(rank).host}, {"seconds", work.seconds}});
  }
  for (const RankTimes::Group& group : times.groups) {
    Json row{{"first", group.first}, {"last", group.last}};
    row.update(as_json(Spread{group.min, group.mean, group.max}));
    json["groups"].push_back(row);
  }
  if (const auto straggler = times.straggler()) json["straggler"] = straggler->rank;
  return json;
}

Json as_json(const Energy& energy) {
  const auto or_null = [](const std::optional<double>& joules) {
    return joules ? Json(*joules) : Json();
  };
  return {{"seconds", energy.seconds},
          {"cpu_joules", or_null(energy.cpu_joules)},
          {"gpu_joules", or_null(energy.gpu_joules)}};
}

void add_measurements(Json& json, const Summary& summary, const Measurements& measured) {
  const double loop = measured.seconds("loop").max;
  json["seconds"] = {{"total", measured.total_seconds},
                     {"setup", measured.seconds("setup").max},
                     {"loop", loop},
                     {"io", measured.seconds("io").max}};
  json["results"] = as_json(summary.results);
  json["loop"] = {{"compute", as_json(measured.loop.compute)},
                  {"halo", as_json(measured.loop.halo)},
                  {"allreduce", as_json(measured.loop.allreduce)},
                  {"hidden", as_json(measured.loop.hidden)}};
  json["compute_by_rank"] = as_json(measured.rank_times, summary.placements);
  if (summary.energy) json["energy"] = as_json(*summary.energy);
  for (const Measurements::Timer& timer : measured.timers) {
    (json["timers"][timer.name] = as_json(timer.seconds))["calls"] = timer.calls;
  }
  const Traffic& traffic = measured.traffic;
  json["traffic"] = {{"modelled_bytes", traffic.memory_bytes},
                     {"modelled_gb_per_s", loop > 0 ? traffic.memory_bytes / loop / 1e9 : 0},
                     {"modelled_flops", traffic.flops},
                     {"halo_messages", traffic.halo_messages},
                     {"halo_bytes", traffic.halo_bytes},
                     {"allreduces", traffic.allreduces}};
  if (summary.options.loopback_split.count() > 1) {
    json["traffic"]["stand_in"] = {{"halo_messages", traffic.stand_in_messages},
                                   {"halo_bytes", traffic.stand_in_bytes}};
  }
  json["memory"] = {{"planned_bytes_per_rank", summary.planned_bytes_per_rank},
                    {"peak_host_bytes", as_json(measured.peak_host_bytes)}};
}

}  // namespace

Measurements Measurements::gather(const Communicator& comm, double total_seconds) {
  Measurements measured{.total_seconds = total_seconds, .traffic = miniapp::traffic()};
  measured.loop = phases_of_loop(comm);
  const std::vector<RankWork> ranks =
      comm.gather(std::vector{RankWork{computing_seconds(), measured.traffic.memory_bytes}});
  if (comm.is_root()) measured.rank_times = RankTimes::of(ranks);
  // Ranks need not all have used the same timers.
  std::string names = join(timer_names(), "\n");
  comm.broadcast(names);
  for (const std::string_view name : split_lines(names)) {
    const TimerReading reading = read_timer(std::string(name));
    measured.timers.push_back({std::string(name), spread_of(comm, reading.seconds), reading.calls});
  }
  measured.traffic.memory_bytes = comm.sum(measured.traffic.memory_bytes);
  measured.traffic.flops = comm.sum(measured.traffic.flops);
  measured.traffic.halo_messages = comm.sum(measured.traffic.halo_messages);
  measured.traffic.halo_bytes = comm.sum(measured.traffic.halo_bytes);
  measured.peak_host_bytes = spread_of(comm, peak_host_memory());
  return measured;
}

Spread Measurements::seconds(const std::string& timer_name) const {
  for (const Timer& timer : timers) {
    if (timer.name == timer_name) return timer.seconds;
  }
  return {};
}

void write_summary(const std::filesystem::path& path, const Summary& summary) {
  Json json{{"format", format_version},
            {"physics", summary.physics},
            {"status", summary.status},
            {"ranks", summary.placements.size()},
            {"steps", summary.steps}};
  if (!summary.error.empty()) json["error"] = summary.error;
  if (summary.resumed_from) json["resumed_from"] = *summary.resumed_from;
  if (summary.stopped_by) json["stopped_by"] = *summary.stopped_by;
  if (const auto& figure = summary.figure_of_merit) {
    json["figure_of_merit"] = {
        {"name", figure->name}, {"value", figure->value}, {"unit", figure->unit}};
  }
  if (summary.measured) add_measurements(json, summary, *summary.measured);
  const auto by_axis = [&](const auto& values) {
    Json list = Json::array();
    for (int axis = 0; axis < summary.dimensions; ++axis) list.push_back(values[axis]);
    return list;
  };
  json["cells"] = by_axis(summary.cells);
  json["periodic"] = by_axis(summary.periodic);
  json["halo"] = summary.halo;
  json["parallel"] = {{"split", by_axis(summary.split)},
                      {"threads", summary.threads},
                      {"transport", name_of(summary.options.transport)},
                      {"loopback", summary.options.loopback},
                      {"overlap", summary.options.overlap},
                      {"reproducible", summary.options.reproducible}};
  int rank = 0;
  for (const Placement& placement : summary.placements) {
    Json row{{"rank", rank++}, {"host", placement.host}, {"device", placement.device_name}};
    if (!placement.gpu_uuid.empty()) {
      row.update({{"gpu", placement.gpu_number}, {"uuid", placement.gpu_uuid}});
    }
    json["devices"].push_back(row);
  }
  json["provenance"] = provenance();
  json["provenance"].update(
      {{"binding", summary.binding}, {"cores", std::to_string(summary.cores_on_node)}});
  write_text(path, json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

std::optional<EarlierRun> read_earlier_run(const std::filesystem::path& summary_file) try {
  const Json json = Json::parse(std::ifstream(summary_file));
  if (!json.contains("format") || !json.contains("physics")) return std::nullopt;
  EarlierRun run{.status = json.at("status").get<std::string>()};
  const Json& provenance = json.at("provenance");
  if (provenance.contains("job_id")) run.job_id = provenance.at("job_id").get<std::string>();
  return run;
} catch (const Json::exception&) {
  return std::nullopt;
}

}  // namespace miniapp::io
