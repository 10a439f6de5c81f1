#include "easywave/source/source_file.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <miniapp/text.hpp>

#include "easywave/lines.hpp"
#include "easywave/source/formats/unit_sources.hpp"

namespace miniapp::easywave {
namespace {

void refuse_foreign_models(const std::string& text, const std::string& name) {
  constexpr auto forms = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"\"featurecollection\"", "GeoJSON"},
       {"half duration:", "a CMTSOLUTION of point sources"},
       {"#reg1=", "an input file of Coulomb"},
       {"\npoints ", "in the Standard Rupture Format"},
       {"<q:quakeml", "QuakeML"}});
  for (const auto& [mark, form] : forms) {
    if (text.find(mark) == std::string::npos) continue;
    throw InputError(
        {name},
        fmt::format(
            "is {}, which is not read; give the model as .fsp, as .param or as a table of faults",
            form));
  }
}

std::vector<Fault> faults_of_table(const FaultTable& table, const Parameters& parameters) {
  const std::string refpos =
      parameters.has("source.refpos") ? parameters.text("source.refpos") : "";
  const bool adjust_top = parameters.flag("source.adjust_top");
  std::vector<Fault> faults;
  if (parameters.has("source.row")) {
    if (parameters.has("source.units")) parameters.refuse("source.row", "excludes source.units");
    const auto row = static_cast<std::size_t>(parameters.integer("source.row"));
    if (row > table.rows()) {
      parameters.refuse("source.row", fmt::format("is past the table's {} row(s)", table.rows()));
    }
    faults.push_back(table.fault(row - 1, refpos, adjust_top));
  } else if (parameters.has("source.units")) {
    for (const auto [row, factor] :
         select_units(table, parameters.text("source.units"), parameters.origin("source.units"))) {
      faults.push_back(table.fault(row, refpos, adjust_top, factor));
    }
  } else if (table.lists_unit_sources()) {
    parameters.refuse(
        "source.file",
        "lists unit sources; choose some, as in --set 'source.units=2*acsza1+3*acszb1'");
  } else {
    for (std::size_t row = 0; row < table.rows(); ++row)
      faults.push_back(table.fault(row, refpos, adjust_top));
  }
  return faults;
}

void refuse_keys_of_other_forms(const Parameters& parameters, SourceForm form) {
  for (const char* key : {"source.row", "source.units", "source.refpos"}) {
    if (parameters.has(key) && form != SourceForm::table)
      parameters.refuse(key, "applies only to a table of faults in source.file");
  }
  if (parameters.has("source.variable") && form != SourceForm::grid)
    parameters.refuse("source.variable", "applies only to a netCDF file");
}

}  // namespace

SourceForm form_of_source(std::string_view bytes, const std::string& name) {
  if (io::is_binary(bytes) || bytes.starts_with("DSAA")) return SourceForm::grid;
  constexpr std::size_t bytes_looked_at = 1 << 16;
  const std::string start = lower_case(plain_punctuation(bytes.substr(0, bytes_looked_at)));
  // A converted file may keep the header of its original as a comment.
  const auto has = [&](std::string_view mark) { return start.find(mark) != std::string::npos; };
  if (has("-location") && is_fault_file(bytes)) return SourceForm::easywave;
  if (has("finite-source rupture model") || has("nsbfs")) return SourceForm::fsp;
  if (has("fault_segment") && has("along-strike")) return SourceForm::param;
  refuse_foreign_models(start, name);
  if (FaultTable::is_one(start)) return SourceForm::table;
  return is_fault_file(bytes) && !start.starts_with('<') ? SourceForm::easywave : SourceForm::grid;
}

SourceFile::SourceFile(std::string name, const Communicator& comm) : name_(std::move(name)) {
  comm.on_root([&] { form_ = form_of_source(io::MappedFile(name_).bytes(), name_); });
  comm.broadcast_value(form_);
  if (form_ != SourceForm::grid) keep(read_text(comm, name_, list_file_limit));
}

SourceFile::SourceFile(std::string name, std::string text)
    : name_(std::move(name)), form_(form_of_source(text, name_)) {
  keep(std::move(text));
}

void SourceFile::keep(std::string text) {
  if (form_ == SourceForm::table) {
    table_.emplace(text, name_);
  } else {
    text_ = std::move(text);
  }
}

FaultModel SourceFile::model(const Parameters& parameters) const {
  refuse_keys_of_other_forms(parameters, form_);
  if (table_) return {faults_of_table(*table_, parameters)};
  if (form_ == SourceForm::grid) return {};
  if (form_ == SourceForm::fsp) return parse_fsp(text_, name_);
  if (form_ == SourceForm::param) return parse_param(text_, name_);
  return {parse_faults(text_, name_, parameters.flag("source.adjust_top"))};
}

FaultModel read_fault_model(const Parameters& parameters, const Communicator& comm,
                            const SourceFile* known) {
  FaultModel model;
  for (const Parameters& keys : parameters.records("source.faults")) {
    model.faults.push_back(complete_fault(keys, parameters.flag("source.adjust_top")));
  }
  if (model.faults.empty() != parameters.has("source.file")) {
    throw InputError(parameters.origin(), "give either source.file or source.faults");
  }
  if (!model.faults.empty()) {
    refuse_keys_of_other_forms(parameters, SourceForm::easywave);
    return model;
  }
  const std::string& name = parameters.text("source.file");
  if (known != nullptr && known->name() == name) return known->model(parameters);
  return SourceFile(name, comm).model(parameters);
}

void report_source(const FaultModel& model, const std::vector<Timing>& timings) {
  double end = 0;
  for (const Timing& timing : timings) end = std::max(end, timing.start + timing.rise);
  if (model.faults.empty()) {
    if (end > 0)
      log::info(fmt::format("the source has {} grid(s), from {:g} to {:g} s", timings.size(),
                            timings.front().start, end));
    return;
  }
  const double magnitude = magnitude_of(model.faults);
  log::info(fmt::format(
      "the source has {} fault(s) and Mw {:.2f}{}, and slips {}", model.faults.size(), magnitude,
      model.stated_magnitude ? fmt::format(" (its header says {:.2f})", *model.stated_magnitude)
                             : "",
      end > 0 ? fmt::format("for {:.4g} s", end) : "at once"));
  // Headers are rounded, and many assume a rigidity that they do not state. This is 41 % in moment.
  constexpr double tolerance = 0.1;
  if (std::abs(magnitude - model.stated_magnitude.value_or(magnitude)) <= tolerance) return;
  log::warn(
      fmt::format("{}: the subfaults add up to Mw {:.2f}, but the header says {:.2f}; check their "
                  "slip and size",
                  model.faults.front().origin.source, magnitude, *model.stated_magnitude));
}

std::vector<Fault> placed_on(const io::Lattice& grid, std::vector<Fault> faults) {
  if (faults.empty()) return faults;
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

}  // namespace miniapp::easywave
