#pragma once

#include <miniapp/plugin.hpp>

namespace miniapp::easywave::nests {

Schema keys();

/// Refuses the keys that do not go with the case's nests, or with its lack of them.
void check_keys(const Parameters& parameters);

inline bool has_nests(const Parameters& parameters) { return !parameters.records("nests").empty(); }

inline bool is_two_way(const Parameters& parameters) {
  return parameters.has("model.nesting") && parameters.text("model.nesting") == "two-way";
}

}  // namespace miniapp::easywave::nests
