#include "miniapp/detail/app/output/point_tables.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>

#include "miniapp/detail/app/output/gather.hpp"
#include "miniapp/detail/io/files/root_file.hpp"

namespace miniapp::app {
namespace {

bool is_series_at_points(const Variable& variable) {
  if (variable.axes.size() != 2 || variable.axes[1].labels.empty()) return false;
  const Axis& rows = variable.axes[0];
  return rows.name.ends_with("time") || rows.name == "step" || rows.name == "iteration" ||
         !rows.labels.empty();
}

Index columns_of(const Variable& list) { return list.axes.size() == 2 ? list.axes[0].size : 1; }

std::string heading_of(const Variable& list, Index column) {
  if (list.axes.size() == 1) return list.name;
  return fmt::format("{}:{:g}", list.name, list.axes[0].centre(column));
}

/// A spreadsheet runs a cell that starts like a formula even in quotes, but not after an
/// apostrophe.
std::string text_cell(std::string_view text) {
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

/// Writes the fewest digits that give the same bits back. A missing value is an empty cell.
void append_number(io::RootFile& file, double value, Slab::Type type) {
  if (std::isnan(value)) {
    file.print(",");
  } else if (type == Slab::Type::float32) {
    file.print(",{}", static_cast<float>(value));
  } else {
    file.print(",{}", value);
  }
}

std::vector<GatheredVariable> gather_all(const std::vector<Variable>& variables,
                                         const Communicator& comm) {
  std::vector<GatheredVariable> all;
  all.reserve(variables.size());
  for (const Variable& variable : variables) {
    all.push_back(gather_variable(variables, variable.name, comm));
  }
  return all;
}

}  // namespace

PointTables::PointTables(const std::vector<Variable>& variables) {
  const auto first = std::ranges::find_if(variables, is_series_at_points);
  if (first == variables.end()) return;
  has_members_ = !first->axes[0].labels.empty();
  for (const Variable& variable : variables) {
    const bool is_list = variable.axes.size() == 1 || (has_members_ && variable.axes.size() == 2);
    if (std::ranges::equal(variable.axes, first->axes, {}, &Axis::name, &Axis::name)) {
      series_.push_back(variable);
    } else if (is_list && variable.axes.back().name == first->axes[1].name) {
      lists_.push_back(variable);
    }
  }
}

Index PointTables::series_values() const {
  return empty() ? 0 : std::ssize(series_) * series_.front().shape().count();
}

void PointTables::write_series(const Communicator& comm, const std::filesystem::path& path) const {
  const std::vector<GatheredVariable> tables = gather_all(series_, comm);
  const Axis& rows = series_.front().axes[0];
  const Axis& points = series_.front().axes[1];
  io::RootFile file(comm, path);
  file.print("{}", text_cell(rows.name));
  for (const Variable& variable : series_) {
    const std::string prefix = series_.size() > 1 ? variable.name + ":" : "";
    for (const std::string& label : points.labels) file.print(",{}", text_cell(prefix + label));
  }
  for (Index row = 0; comm.is_root() && row < rows.size; ++row) {
    file.print("\n{}", has_members_ ? text_cell(rows.labels.at(row))
                                    : fmt::format("{:.15g}", rows.centre(row)));
    for (std::size_t k = 0; k < tables.size(); ++k) {
      for (Index point = 0; point < points.size; ++point) {
        append_number(file, tables[k](point, row), series_[k].slab.type);
      }
    }
  }
  file.print("\n");
  file.finish();
}

void PointTables::write_points(const Communicator& comm, const std::filesystem::path& path) const {
  if (lists_.empty()) return;
  const std::vector<GatheredVariable> lists = gather_all(lists_, comm);
  const Axis& points = series_.front().axes[1];
  io::RootFile file(comm, path);
  file.print("{}", text_cell(points.name + "_name"));
  for (const Variable& list : lists_) {
    for (Index column = 0; column < columns_of(list); ++column) {
      file.print(",{}", text_cell(heading_of(list, column)));
    }
  }
  for (Index point = 0; comm.is_root() && point < points.size; ++point) {
    file.print("\n{}", text_cell(points.labels.at(point)));
    for (std::size_t k = 0; k < lists.size(); ++k) {
      for (Index column = 0; column < columns_of(lists_[k]); ++column) {
        append_number(file, lists[k].values[column * points.size + point], lists_[k].slab.type);
      }
    }
  }
  file.print("\n");
  file.finish();
}

}  // namespace miniapp::app
