#include "miniapp/detail/io/summary.hpp"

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

Measurements::Phases phases_of_loop(const Communicator& comm) {
  const double halo = seconds_in_loop("halo");
  const double allreduce = seconds_in_loop("allreduce");
  // On a GPU those two are estimated from samples, and could come to more than the loop.
  const double compute = std::max(read_timer("loop").seconds - halo - allreduce, 0.0);
  return {spread_of(comm, compute), spread_of(comm, halo), spread_of(comm, allreduce),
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
  for (const Measurements::Timer& timer : measured.timers) {
    (json["timers"][timer.name] = as_json(timer.seconds))["calls"] = timer.calls;
  }
  const Traffic& traffic = measured.traffic;
  json["traffic"] = {{"modelled_bytes", traffic.memory_bytes},
                     {"modelled_gb_per_s", loop > 0 ? traffic.memory_bytes / loop / 1e9 : 0},
                     {"halo_messages", traffic.halo_messages},
                     {"halo_bytes", traffic.halo_bytes},
                     {"allreduces", traffic.allreduces}};
  json["memory"] = {{"planned_bytes_per_rank", summary.planned_bytes_per_rank},
                    {"peak_host_bytes", as_json(measured.peak_host_bytes)}};
}

}  // namespace

Measurements Measurements::gather(const Communicator& comm, double total_seconds) {
  Measurements measured{.total_seconds = total_seconds, .traffic = miniapp::traffic()};
  measured.loop = phases_of_loop(comm);
  // Ranks need not all have used the same timers.
  std::string names = join(timer_names(), "\n");
  comm.broadcast(names);
  for (const std::string_view name : split_lines(names)) {
    const TimerReading reading = read_timer(std::string(name));
    measured.timers.push_back({std::string(name), spread_of(comm, reading.seconds), reading.calls});
  }
  measured.traffic.memory_bytes = comm.sum(measured.traffic.memory_bytes);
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
