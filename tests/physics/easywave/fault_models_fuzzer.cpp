#include "easywave/source/formats/subfault.hpp"
#include "easywave/source/formats/unit_sources.hpp"
#include "miniapp/detail/core/case/text.hpp"
#include "support/fuzz.hpp"

/// The first line chooses the reader, and for a table it is also the sum of unit sources.
void miniapp::test::parse(const std::string& bytes) {
  std::string_view rest = bytes;
  const std::string_view first = take_first_line(rest);
  if (first.starts_with('%')) {
    easywave::parse_fsp(bytes, "fuzz.fsp");
  } else if (first.starts_with('#')) {
    easywave::parse_param(bytes, "fuzz.param");
  } else if (easywave::FaultTable::is_one(rest)) {
    const easywave::FaultTable table(rest, "fuzz.csv");
    std::ignore = table.fault(0, "c", false);
    for (const auto [row, factor] : easywave::select_units(table, first, {})) {
      std::ignore = table.fault(row, "", true, factor);
    }
  }
}
