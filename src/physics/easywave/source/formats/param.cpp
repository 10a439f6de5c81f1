// The USGS's .param and UCSB's table. Each segment has a line with its subfaults' count and size,
// its outline, a line of headings, and a line for the centre of each subfault. Units are cm and
// dyn.

#include <algorithm>
#include <map>

#include <miniapp/text.hpp>

#include "easywave/source/formats/subfault.hpp"

namespace miniapp::easywave {
namespace {

/// Gives UCSB's headings the USGS's names.
std::vector<std::string> headings_of(std::string_view text) {
  static const std::map<std::string_view, std::string_view> synonyms{
      {"rupture_initial_time", "t_rup"},
      {"rise_time_starting", "t_ris"},
      {"rise_time_ending", "t_fal"}};
  std::vector<std::string> headings;
  for (std::string_view word : split_words(text, "# \t")) {
    word = word.substr(0, word.find_first_of(".("));
    if (!word.empty()) headings.emplace_back(synonyms.contains(word) ? synonyms.at(word) : word);
  }
  return headings;
}

struct Segment {
  Segment(std::string_view text, const Origin& origin) {
    const auto value = [&](std::string_view name) {
      if (const std::optional<double> found = value_after(text, name, origin)) return *found;
      throw InputError(origin, fmt::format("this segment's line lacks '{}='", name));
    };
    count = value("nx(along-strike)") * value("ny(downdip)");
    length = value("dx");
    width = value("dy");
  }

  [[nodiscard]] Subfault subfault(std::string_view text, const Origin& origin) const {
    const Row row(headings, text, origin);
    const double slip = row["slip"] / 100;
    Subfault subfault{.lon = row["lon"],
                      .lat = row["lat"],
                      .depth = row["depth"],
                      .strike = row["strike"],
                      .dip = row["dip"],
                      .rake = row["rake"],
                      .length = length,
                      .width = width,
                      .slip = slip,
                      .start = row.find("t_rup").value_or(0),
                      .rise = row.find("t_ris").value_or(0) + row.find("t_fal").value_or(0),
                      .origin = origin};
    if (const std::optional<double> rigidity = row.find("rigidity"))
      subfault.rigidity = *rigidity / 10;
    if (const std::optional<double> moment = row.find("mo"); moment && slip != 0) {
      // A subfault in the model's water layer has next to no moment.
      constexpr double least_rigidity = 1e6;
      subfault.rigidity = std::max(1e-7 * *moment / (1e6 * length * width * slip), least_rigidity);
    }
    return subfault;
  }

  double count;
  double length;
  double width;
  std::vector<std::string> headings;
};

}  // namespace

FaultModel parse_param(std::string_view text, const std::string& name) {
  std::vector<Segment> segments;
  std::vector<Subfault> subfaults;
  double segments_announced = 1;
  double announced = 0;
  for (Origin origin{name, 1}; !text.empty(); ++origin.line) {
    const std::string line =
        lower_case(trimmed(plain_punctuation(take_first_line(text)), " \t\f\x1A"));
    if (line.empty()) continue;
    if (line[0] != '#') {
      // The numbers before the headings are the segment's outline.
      if (segments.empty() || segments.back().headings.empty()) continue;
      subfaults.push_back(segments.back().subfault(line, origin));
    } else if (const auto total = value_after(line, "fault_segments", origin)) {
      segments_announced = *total;
    } else if (value_after(line, "fault_segment", origin)) {
      announced += segments.emplace_back(line, origin).count;
    } else if (trimmed(line, "# \t").starts_with("lat") && !segments.empty()) {
      segments.back().headings = headings_of(line);
    }
  }
  if (static_cast<double>(segments.size()) != segments_announced ||
      static_cast<double>(subfaults.size()) != announced) {
    throw InputError(
        {name},
        fmt::format("has {} subfaults in {} segment(s), where its header announces {:g} in {:g}",
                    subfaults.size(), segments.size(), announced, segments_announced));
  }
  return {faults_of_inversion(subfaults, name)};
}

}  // namespace miniapp::easywave
