#include "easywave/source/formats/subfault.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <limits>
#include <utility>

#include <miniapp/text.hpp>

#include "easywave/earth.hpp"

namespace miniapp::easywave {

double Subfault::protrusion() const {
  const double part_above = refpos == "c" ? 0.5 : (refpos.ends_with('b') ? 1 : 0);
  return part_above * width * std::sin(radians(dip)) - depth;
}

Fault Subfault::completed(double slack, bool adjust_top) const {
  static const Schema schema = fault_keys();
  Setting keys{.origin = origin};
  const auto text = [](double value) { return fmt::format("{}", value); };
  const auto set = [&](std::string_view key, std::optional<double> value) {
    if (value) keys.set(key, text(*value), origin);
  };
  // SIFT places a fault by the middle of its bottom edge, but gives the depth of its top.
  const bool is_sift = refpos == "sift";
  const double below = is_sift ? width * std::sin(radians(dip)) : 0;
  keys.set("location", Setting::list({text(lon), text(lat), text(depth + below)}, origin));
  keys.set("refpos", is_sift ? "mb" : refpos, origin);
  keys.set("size", Setting::list({text(length), text(width)}, origin));
  if (protrusion() <= slack && width > 0) keys.set("adjust_depth", "true", origin);
  set("strike", strike);
  set("dip", dip);
  // A negative slip runs against the rake.
  set("rake", slip.value_or(0) < 0 ? rake - std::copysign(180, rake) : rake);
  if (slip) set("slip", std::abs(*slip));
  set("mw", mw);
  set("rigidity", rigidity);
  set("start_time", start);
  set("rise_time", rise);
  return complete_fault(check_case(schema, keys), adjust_top);
}

std::vector<Fault> faults_of_inversion(const std::vector<Subfault>& subfaults,
                                       const std::string& name) {
  std::vector<Fault> faults;
  double highest = 0;
  for (const Subfault& subfault : subfaults) {
    if (subfault.slip == 0) continue;
    faults.push_back(subfault.completed(std::numeric_limits<double>::infinity()));
    highest = std::max(highest, subfault.protrusion());
  }
  if (faults.empty()) throw InputError({name}, "holds no subfault that slips");
  if (highest > depth_rounding) {
    log::warn(
        fmt::format("{}: subfaults that stick out of the ground are lowered, by up to {:.2g} km",
                    name, highest));
  }
  return faults;
}

std::optional<double> value_after(std::string_view line, std::string_view name,
                                  const Origin& origin) {
  for (std::size_t at = line.find(name); at != std::string_view::npos;
       at = line.find(name, at + 1)) {
    if (at > 0 && std::isalnum(static_cast<unsigned char>(line[at - 1])) != 0) continue;
    std::string_view rest = trimmed(line.substr(at + name.size()));
    if (!rest.starts_with('=')) continue;
    rest = trimmed(rest.substr(1));
    // A unit may follow without a blank, as in "10.00km", and so may a comma.
    rest = rest.substr(0, rest.find_first_of(" \tk"));
    if (rest.ends_with(',')) rest.remove_suffix(1);
    return require_real(rest, name, origin);
  }
  return std::nullopt;
}

Row::Row(const std::vector<std::string>& headings, std::string_view line, Origin origin)
    : headings_(headings), words_(split_words(line)), origin_(std::move(origin)) {
  if (words_.size() >= headings_.size()) return;
  throw InputError(origin_, fmt::format("this line has {} value(s) under {} headings",
                                        words_.size(), headings_.size()));
}

std::optional<double> Row::find(std::string_view heading) const {
  const auto column = std::ranges::find(headings_, heading);
  if (column == headings_.end()) return std::nullopt;
  return require_real(words_[column - headings_.begin()], heading, origin_);
}

double Row::operator[](std::string_view heading) const {
  if (const std::optional<double> value = find(heading)) return *value;
  throw InputError(origin_, fmt::format("the headings above this line lack '{}'", heading));
}

}  // namespace miniapp::easywave
