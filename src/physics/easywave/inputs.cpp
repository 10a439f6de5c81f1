#include "easywave/inputs.hpp"
#include <algorithm>
#include <utility>
#include "easywave/lines.hpp"

namespace miniapp::easywave {
namespace {

/// Returns the faults in the grid's own longitudes, or none if the source is an uplift grid.
std::vector<Fault> read_faults(const Parameters& parameters, const io::Lattice& grid,
                               const Communicator& comm) {
  const bool adjust_top = parameters.flag("source.adjust_top");
  std::vector<Fault> faults;
  for (const Parameters& keys : parameters.records("source.faults")) {
    faults.push_back(complete_fault(keys, adjust_top));
  }
  if (faults.empty() != parameters.has("source.file")) {
    throw InputError(parameters.origin(), "give either source.file or source.faults");
  }
  if (faults.empty()) {
    const std::string& name = parameters.text("source.file");
    bool holds_faults = false;
    comm.on_root([&] { holds_faults = is_fault_file(io::MappedFile(name).bytes()); });
    if (!comm.any(holds_faults)) return {};
    faults = parse_faults(read_text(comm, name, list_file_limit), name, adjust_top);
  }
  // All faults take the first one's convention of longitude, even if a global grid's seam lies
  // between them.
  const io::Lattice first{.nodes = {1, 1}, .west = grid.own_longitude(faults.front().lon)};
  for (Fault& fault : faults) {
    fault.lon = first.own_longitude(fault.lon);
    if (fault.has_strike || faults.size() == 1) continue;
    throw InputError(fault.origin, "each of several faults needs a strike");
  }
  return faults;
}

std::vector<Poi> read_pois(const Parameters& parameters, const Communicator& comm) {
  if (!parameters.has("pois.file")) return {};
  const std::string& name = parameters.text("pois.file");
  std::vector<Poi> all = parse_pois(read_text(comm, name, list_file_limit), name);
  if (all.empty()) log::warn(fmt::format("{}: holds no point", name));
  if (!all.empty() && std::ranges::none_of(all, [](const Poi& poi) { return poi.error.empty(); })) {
    throw InputError(
        all.front().origin,
        fmt::format("{}; no line of the file can be read as a point", all.front().error));
  }
  return all;
}

}  // namespace

Inputs::Inputs(Parameters parameters, const Communicator& comm)
    : parameters_(std::move(parameters)) {
  comm.share_failure([&] { grid_ = relief().lattice(); });
  faults_ = read_faults(parameters_, grid_, comm);
  pois_ = read_pois(parameters_, comm);
}

const Relief& Inputs::relief() { return relief_ ? *relief_ : relief_.emplace(parameters_); }

const UpliftFile& Inputs::uplift_file() {
  return uplift_file_ ? *uplift_file_ : uplift_file_.emplace(parameters_);
}

void Inputs::close_grids() {
  relief_.reset();
  uplift_file_.reset();
}

}  // namespace miniapp::easywave
