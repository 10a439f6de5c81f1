#pragma once

// Tells the form of a source by its content, and reads its faults.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <miniapp/plugin.hpp>
#include <miniapp/raster.hpp>

#include "easywave/source/formats/fault_table.hpp"
#include "easywave/source/formats/subfault.hpp"

namespace miniapp::easywave {

enum class SourceForm { grid, easywave, fsp, param, table };

/// Refuses a form of fault model that is known but not read.
SourceForm form_of_source(std::string_view bytes, const std::string& name);

/// A file that `source.file` names. It does not change, so any number of cases and threads can
/// share one, and each then pays only for its own rows of a table.
class SourceFile {
public:
  /// Only the root opens the file. Collective.
  SourceFile(std::string name, const Communicator& comm);
  /// Takes the content of a file that is no grid.
  SourceFile(std::string name, std::string text);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Returns null unless the file is a table of faults.
  [[nodiscard]] const FaultTable* table() const { return table_ ? &*table_ : nullptr; }
  /// Returns the faults that the case's `source` keys choose. An uplift grid has none.
  [[nodiscard]] FaultModel model(const Parameters& parameters) const;

private:
  void keep(std::string text);

  std::string name_;
  SourceForm form_ = SourceForm::grid;
  std::string text_;
  std::optional<FaultTable> table_;
};

/// Reads `source.faults` or `source.file`, for which `known` stands in if it has that name.
/// Collective.
FaultModel read_fault_model(const Parameters& parameters, const Communicator& comm,
                            const SourceFile* known = nullptr);

/// Prints the moment magnitude and the duration, and warns if the magnitude is not the header's.
void report_source(const FaultModel& model, const std::vector<Timing>& timings);

/// Moves the faults into the grid's own longitudes.
std::vector<Fault> placed_on(const io::Lattice& grid, std::vector<Fault> faults);

}  // namespace miniapp::easywave
