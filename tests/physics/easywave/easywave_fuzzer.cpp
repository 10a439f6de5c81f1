#include "easywave/gauges/pois.hpp"
#include "easywave/legacy/flags.hpp"
#include "easywave/source/fault.hpp"
#include "miniapp/detail/core/case/text.hpp"
#include "support/fuzz.hpp"

void miniapp::test::parse(const std::string& bytes) {
  if (bytes.starts_with("easywave ")) {
    const std::vector<std::string_view> words = split_words(bytes);
    easywave::translate_flags({words.begin(), words.end()});
  }
  easywave::parse_pois(bytes, "fuzz.poi");
  if (easywave::is_fault_file(bytes))
    easywave::parse_faults(bytes, "fuzz.flt", bytes.size() % 2 == 0);
}
