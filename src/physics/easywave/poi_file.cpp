// The lines of a file of points of interest.

#include "core/text.hpp"
#include "physics/easywave/lines.hpp"
#include "physics/easywave/pois.hpp"

namespace miniapp::easywave {
namespace {

void read_position(Poi& poi, const std::vector<std::string_view>& words, bool by_index) {
  if (by_index) {
    if (words.size() != 2)
      throw InputError({}, "expected a name and an index, as in the first line");
    poi.index = require_integer(words[1], "the index", {});
    return;
  }
  if (words.size() < 3) throw InputError({}, "expected a name, a longitude and a latitude");
  poi.lon = require_real(words[1], "the longitude", {});
  poi.lat = require_real(words[2], "the latitude", {});
  if (words.size() > 3) poi.amplify = require_integer(words[3], "the fourth word", {}) != 0;
}

}  // namespace

std::vector<Poi> parse_pois(std::string_view text, const std::string& name) {
  const std::vector<Line> lines = lines_with_words(text, name);
  std::vector<Poi> pois;
  for (const Line& line : lines) {
    Poi& poi = pois.emplace_back(Poi{
        .name = std::string(line.words[0]), .line = std::string(line.text), .origin = line.origin});
    const auto& first = lines.front().words;
    try {
      read_position(poi, line.words, first.size() == 2 && parse_integer(first[1]));
    } catch (const InputError& error) {
      poi.fault = error.what();
    }
  }
  return pois;
}

}  // namespace miniapp::easywave
