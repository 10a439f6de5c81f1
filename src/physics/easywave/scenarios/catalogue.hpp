#pragma once

// Lists the scenarios that a case asks for.

#include <optional>
#include <vector>

#include <miniapp/ensemble.hpp>

#include "easywave/source/source_file.hpp"

namespace miniapp::easywave {

struct Catalogue {
  /// Collective.
  Catalogue(const Parameters& parameters, const Communicator& comm);

  std::vector<Member> scenarios;
  /// There is an annual rate for each scenario, or none at all.
  std::vector<double> rates;
  /// The file of `scenarios.table`.
  std::optional<SourceFile> table;
};

}  // namespace miniapp::easywave
