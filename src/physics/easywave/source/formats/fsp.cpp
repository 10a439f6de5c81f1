// The finite-source parameter format of SRCMOD. Lines that start with % describe the earthquake,
// the crust and each segment; the others are subfaults, under a line of headings.

#include <cmath>
#include <map>

#include <miniapp/text.hpp>

#include "easywave/earth.hpp"
#include "easywave/lines.hpp"
#include "easywave/source/formats/subfault.hpp"

namespace miniapp::easywave {
namespace {

/// SRCMOD writes these for a value that is not known.
std::optional<double> known(std::optional<double> value) {
  return value && (std::abs(*value) == 999 || *value == -99) ? std::nullopt : value;
}

class FspReader {
public:
  void read(const Line& line) {
    if (line.text[0] == '%') {
      read_header(lower_case(trimmed(line.text, "% \t")), line.origin);
    } else if (!headings_.empty()) {
      read_subfault(line);
    } else if (looks_like_number(line.text) && refpos_) {
      throw InputError(line.origin,
                       "no line of headings, % LAT LON …, precedes these values; of SRCMOD's "
                       "formats, only .fsp is read");
    }
  }

  [[nodiscard]] FaultModel model(const std::string& name) const {
    if (static_cast<double>(subfaults_.size()) != announced_) {
      throw InputError({name}, fmt::format("has {} subfaults, where its header announces {:g}",
                                           subfaults_.size(), announced_));
    }
    if (segments_ > 0 && segments_ < given("nsg").value_or(0)) {
      throw InputError(
          {name}, fmt::format("is cut short after {} of {:g} segments", segments_, *given("nsg")));
    }
    return {faults_of_inversion(subfaults_, name), given("mw")};
  }

private:
  void read_header(const std::string& text, const Origin& origin) {
    const std::vector<std::string_view> words = split_words(text);
    if (text.starts_with("event")) return;
    if (words.size() > 2 && words[0] == "lat" && words[1] == "lon")
      headings_.assign(words.begin(), words.end());
    if (text.starts_with("segment #")) ++segments_;
    if (text.starts_with("coordinates are given for")) read_reference_point(text, origin);
    // A segment's values replace those of the whole fault.
    for (const char* key : {"mw", "strk", "strike", "dip", "rake", "dx", "dz", "avtr", "nsg"}) {
      const std::optional<double> value = known(value_after(text, key, origin));
      if (value) values_[key == std::string_view("strk") ? "strike" : key] = *value;
    }
    announced_ += value_after(text, "nsbfs", origin).value_or(0);
    if (text.starts_with("velocity-density") || text.starts_with("source model"))
      is_in_crust_ = text[0] == 'v';
    if (is_in_crust_) read_crust(text, words);
  }

  void read_reference_point(const std::string& text, const Origin& origin) {
    if (text.find("for top-cent") != std::string::npos) {
      refpos_.emplace("mt");
    } else if (text.find("for cent") != std::string::npos) {
      refpos_.emplace("c");
    } else {
      throw InputError(origin,
                       "only coordinates of the center or the top-center of a subfault are read");
    }
  }

  /// A layer has a depth, two wave speeds and a density, and the rigidity μ = ρ·v_s². Without
  /// layers, the header may give one rigidity.
  void read_crust(const std::string& text, const std::vector<std::string_view>& words) {
    std::vector<double> numbers;
    for (const std::string_view word : words) {
      if (const std::optional<double> number = known(parse_real(word))) numbers.push_back(*number);
    }
    if (text.find("10**10") != std::string::npos) awaits_rigidity_ = true;
    if (numbers.size() != words.size()) return;
    if (numbers.size() == 1 && awaits_rigidity_) rigidity_below_[0] = 1e10 * numbers[0];
    // Water and mud hold no fault, though a model's depths may put one there.
    constexpr double slowest_rock = 1;
    if (numbers.size() >= 4 && numbers[2] > slowest_rock) {
      rigidity_below_[numbers[0]] = 1e9 * numbers[3] * numbers[2] * numbers[2];
    }
  }

  [[nodiscard]] std::optional<double> rigidity_at(double depth) const {
    if (rigidity_below_.empty()) return std::nullopt;
    const auto next = rigidity_below_.upper_bound(depth);
    return (next == rigidity_below_.begin() ? next : std::prev(next))->second;
  }

  [[nodiscard]] std::optional<double> given(const std::string& key) const {
    return values_.contains(key) ? std::optional(values_.at(key)) : std::nullopt;
  }

  void read_subfault(const Line& line) {
    if (!refpos_)
      throw InputError(
          line.origin,
          "the header lacks the line 'Coordinates are given for …', which places a subfault");
    const Row row(headings_, line.text, line.origin);
    const auto own_or_shared = [&](const std::string& key) {
      if (const std::optional<double> own = known(row.find(key))) return *own;
      if (const std::optional<double> shared = given(key)) return *shared;
      throw InputError(line.origin,
                       fmt::format("neither this line nor the header gives '{}'", key));
    };
    const std::optional<double> start = known(row.find("trup"));
    Subfault subfault{
        .lon = row["lon"],
        .lat = row["lat"],
        .depth = row["z"],
        .refpos = *refpos_,
        .strike = own_or_shared("strike"),
        .dip = own_or_shared("dip"),
        .rake = own_or_shared("rake"),
        .length = own_or_shared("dx"),
        .width = own_or_shared("dz"),
        .slip = row["slip"],
        .start = start.value_or(0),
        .rise = known(row.find("rise")).value_or(start ? given("avtr").value_or(0) : 0),
        .origin = line.origin};
    subfault.rigidity =
        rigidity_at(subfault.width / 2 * std::sin(radians(subfault.dip)) - subfault.protrusion());
    subfaults_.push_back(subfault);
  }

  std::map<std::string, double> values_;
  std::optional<std::string> refpos_;
  std::vector<std::string> headings_;
  /// The key is the depth of a layer's top, in km.
  std::map<double, double> rigidity_below_;
  bool is_in_crust_ = false;
  bool awaits_rigidity_ = false;
  double announced_ = 0;
  int segments_ = 0;
  std::vector<Subfault> subfaults_;
};

}  // namespace

FaultModel parse_fsp(std::string_view text, const std::string& name) {
  FspReader reader;
  for (const Line& line : lines_with_content(text, name)) reader.read(line);
  return reader.model(name);
}

}  // namespace miniapp::easywave
