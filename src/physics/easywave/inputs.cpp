#include "easywave/inputs.hpp"

#include <algorithm>
#include <utility>

#include "easywave/keys.hpp"
#include "easywave/lines.hpp"
#include "easywave/source/keys.hpp"

namespace miniapp::easywave {
namespace {

std::vector<Poi> read_pois(const Parameters& parameters, const Communicator& comm) {
  if (!parameters.has("pois.file")) return {};
  const std::string& name = parameters.text("pois.file");
  std::vector<Poi> all =
      parse_pois(read_text(comm, name, list_file_limit), name, coordinates_of(parameters));
  if (all.empty()) log::warn(fmt::format("{}: holds no point", name));
  if (!all.empty() && std::ranges::none_of(all, [](const Poi& poi) { return poi.error.empty(); })) {
    throw InputError(
        all.front().origin,
        fmt::format("{}; no line of the file can be read as a point", all.front().error));
  }
  return all;
}

}  // namespace

Inputs::Inputs(const Parameters& parameters, const Communicator& comm,
               std::shared_ptr<SharedInputs> shared)
    : parameters_(with_thresholds_in_force(parameters)), shared_(std::move(shared)) {
  comm.share_failure([&] {
    grid_ = relief().lattice();
    layout_ = same_for_all_sources("layout", [&] {
      for (std::size_t k = 1; k < beds().layout().size(); ++k) beds().check_coverage(k);
      return beds().layout();
    });
  });
  if (has_source(parameters_) || !is_nonlinear(parameters_)) read_source(comm);
  pois_ = same_for_all_sources("points", [&] { return read_pois(parameters_, comm); });
}

void Inputs::read_source(const Communicator& comm) {
  const SourceFile* known = shared_ && shared_->table ? &*shared_->table : nullptr;
  const FaultModel model = read_fault_model(parameters_, comm, known);
  faults_ = placed_on(grid_, model.faults);
  comm.share_failure(
      [&] { timings_ = faults_.empty() ? uplift_file().timings() : timings_of(faults_); });
  if (!stands_in_for_easywave(parameters_) || model.stated_magnitude)
    report_source(model, timings_);
}

const Relief& Inputs::relief() {
  const auto open = [&] { return std::make_shared<const Relief>(parameters_); };
  if (!relief_) relief_ = same_for_all_sources("relief file", open);
  return *relief_;
}

nests::Beds& Inputs::beds() {
  return beds_ ? *beds_ : beds_.emplace(parameters_, relief(), coordinates_of(parameters_));
}

const UpliftFile& Inputs::uplift_file() {
  return uplift_file_ ? *uplift_file_ : uplift_file_.emplace(parameters_);
}

void Inputs::close_grids() {
  beds_.reset();
  relief_.reset();
  uplift_file_.reset();
}

}  // namespace miniapp::easywave
