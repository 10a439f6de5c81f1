#include "radiance/tables/table.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <span>

#include "radiance/tables/rows.hpp"

namespace miniapp::radiance {
namespace {

/// The limit lets a kernel number a table's buckets with an `int`: 320 · 10⁶ is below 2³¹.
constexpr std::size_t most_curves = 1'000'000;

void write_guide(std::span<const Node> curve, std::span<std::uint16_t> guide) {
  const std::size_t last_start =
      std::min<std::size_t>(curve.size() - 2, std::numeric_limits<std::uint16_t>::max());
  for (std::size_t node = 1; node <= last_start; ++node) {
    const int above = bucket_of(curve[node].emissivity) + 1;
    if (above < guide_buckets) guide[above] = static_cast<std::uint16_t>(node);
  }
  std::uint16_t highest = 0;
  for (std::uint16_t& node : guide) node = highest = std::max(highest, node);
}

/// The counted arrays of a binary table.
class BinaryReader {
public:
  BinaryReader(std::string_view bytes, const std::string& file_name)
      : bytes_(bytes), file_name_(file_name) {}

  std::size_t count(const char* what) {
    const std::int32_t value = values<std::int32_t>(1, what).front();
    if (value < 0) refuse(fmt::format("the count of {} is {}", what, value));
    return value;
  }

  template <class T>
  std::vector<T> values(std::size_t count, const char* what) {
    static_assert(std::endian::native == std::endian::little);
    start_ = end_;
    if (count > (bytes_.size() - start_) / sizeof(T)) {
      refuse(fmt::format("the file is cut short in the {}", what));
    }
    std::vector<T> read(count);
    end_ += count * sizeof(T);
    if (count > 0) std::memcpy(read.data(), &bytes_[start_], end_ - start_);
    return read;
  }

  template <class T>
  std::vector<T> values(std::size_t count, const char* what, const Range& range) {
    std::vector<T> read = values<T>(count, what);
    for (const T value : read) {
      if (!range.holds(value)) refuse(outside(range, value));
    }
    return read;
  }

  std::vector<double> rising_axis(const char* what, const Range& range) {
    std::vector<double> axis = values<double>(count(what), what, range);
    if (std::ranges::adjacent_find(axis, std::greater_equal()) != axis.end()) {
      refuse(fmt::format("the {} must rise", what));
    }
    return axis;
  }

  void require_end() {
    start_ = end_;
    if (end_ != bytes_.size()) refuse("the table ends here, but the file goes on");
  }

  [[noreturn]] void refuse(const std::string& reason) const {
    throw InputError({file_name_},
                     fmt::format("byte {}: {}; is it a whole table in JURASSIC's binary layout?",
                                 start_, reason));
  }

private:
  std::string_view bytes_;
  const std::string& file_name_;
  std::size_t start_ = 0;
  std::size_t end_ = 0;
};

}  // namespace

bool Table::has_gaps() const {
  const auto has_one_curve = [](int first, int end) { return end - first < 2; };
  return std::ranges::count(grid.usable, 0) > 0 ||
         std::ranges::adjacent_find(grid.first_curves, has_one_curve) != grid.first_curves.end();
}

void TableBuilder::open_level(double pressure) {
  table_.grid.pressures.push_back(pressure);
  table_.grid.first_curves.push_back(static_cast<int>(table_.grid.temperatures.size()));
}

void TableBuilder::open_curve(double temperature) {
  close_curve();
  table_.grid.temperatures.push_back(temperature);
}

void TableBuilder::close_curve() {
  if (!table_.first_nodes.empty()) {
    table_.grid.usable.push_back(curve_size() >= 2 ? 1 : 0);
    if (curve_size() < 2) {
      // Kernels may read this placeholder curve, and then disregard it.
      table_.nodes.resize(table_.first_nodes.back());
      table_.nodes.insert(table_.nodes.end(), {{0, 0}, {1, 1}});
    }
  }
  table_.first_nodes.push_back(static_cast<int>(table_.nodes.size()));
}

Table TableBuilder::finish() && {
  const std::size_t curves = table_.grid.temperatures.size();
  if (curves < 4) return {};
  close_curve();
  table_.grid.first_curves.push_back(static_cast<int>(curves));
  table_.nodes.shrink_to_fit();
  const auto nodes = table_.nodes.begin();
  table_.guides.resize(curves * guide_buckets);
  for (std::size_t curve = 0; curve < curves; ++curve) {
    write_guide({nodes + table_.first_nodes[curve], nodes + table_.first_nodes[curve + 1]},
                std::span(table_.guides).subspan(curve * guide_buckets, guide_buckets));
  }
  return std::move(table_);
}

Table parse_text_table(std::string_view text, const std::string& file_name) {
  constexpr double none = -std::numeric_limits<double>::infinity();
  constexpr std::size_t usual_row_bytes = 28;
  TableBuilder table(text.size() / usual_row_bytes);
  std::size_t curves = 0;
  double pressure = none;
  double temperature = none;
  double last_column = none;
  double last_emissivity = none;
  // Most rows repeat the first two columns of the row before, which then need no parsing.
  std::string_view conditions;
  for (Rows rows(text, file_name); rows.next();) {
    if (!rows.skip(conditions)) {
      const double p = rows.number(range::pressure);
      const double t = rows.number(range::table_temperature);
      conditions = rows.columns_read();
      if (p < pressure || (p == pressure && t < temperature)) {
        rows.refuse("rows must be sorted by rising pressure, then by rising temperature");
      }
      if (p != pressure) table.open_level(p);
      if (p != pressure || t != temperature) {
        if (++curves > most_curves) rows.refuse(fmt::format("over {} curves", most_curves));
        table.open_curve(t);
        last_column = last_emissivity = none;
      }
      pressure = p;
      temperature = t;
    }
    const double column = rows.number(range::column_density);
    const double emissivity = rows.number(range::emissivity);
    rows.require_end();
    const Node node{static_cast<float>(column), static_cast<float>(emissivity)};
    if (column > last_column && emissivity > last_emissivity) {
      table.add(node);
      last_column = column;
      last_emissivity = emissivity;
    } else {
      table.replace_last(node);
    }
  }
  return std::move(table).finish();
}

Table parse_binary_table(std::string_view bytes, const std::string& file_name) {
  if (bytes.empty()) return {};
  BinaryReader file(bytes, file_name);
  TableBuilder table(bytes.size() / sizeof(Node));
  std::size_t curves = 0;
  for (const double pressure : file.rising_axis("pressures", range::pressure)) {
    table.open_level(pressure);
    for (const double temperature : file.rising_axis("temperatures", range::table_temperature)) {
      if (++curves > most_curves) file.refuse(fmt::format("over {} curves", most_curves));
      table.open_curve(temperature);
      const std::size_t count = file.count("column densities");
      const std::vector<float> columns =
          file.values<float>(count, "column densities", range::column_density);
      const std::vector<float> emissivities =
          file.values<float>(count, "emissivities", range::emissivity);
      for (std::size_t k = 0; k < count; ++k) table.add({columns[k], emissivities[k]});
    }
  }
  file.require_end();
  return std::move(table).finish();
}

}  // namespace miniapp::radiance
