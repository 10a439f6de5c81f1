#pragma once

// What the readers of published fault models share.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "easywave/source/fault.hpp"

namespace miniapp::easywave {

/// The faults of a file.
struct FaultModel {
  std::vector<Fault> faults;
  /// The moment magnitude that the file's header gives.
  std::optional<double> stated_magnitude{};
};

/// A fault as a file tabulates it. Lengths are in km and the slip is in m.
struct Subfault {
  double lon = 0;
  double lat = 0;
  double depth = 0;
  /// One of the choices of `source.refpos`.
  std::string refpos = "c";
  double strike = 0;
  double dip = 0;
  double rake = 0;
  double length = 0;
  double width = 0;
  std::optional<double> slip{};
  std::optional<double> mw{};
  std::optional<double> rigidity{};
  double start = 0;
  double rise = 0;
  Origin origin{};

  /// Returns how far the top edge lies above the ground, in km.
  [[nodiscard]] double protrusion() const;
  /// Holds the values to the limits of a fault's keys. A fault that sticks out by no more than
  /// `slack` km is lowered to the ground.
  [[nodiscard]] Fault completed(double slack, bool adjust_top = false) const;
};

/// Rounded depths and dips make a fault that ends at the ground stick out by up to this, in km.
inline constexpr double depth_rounding = 0.1;

/// Completes the subfaults of an inversion. Those that stick out are lowered, and those without
/// slip are left out.
std::vector<Fault> faults_of_inversion(const std::vector<Subfault>& subfaults,
                                       const std::string& name);

/// Returns the number in "name = number", where `name` is a whole word of the lower-case line.
std::optional<double> value_after(std::string_view line, std::string_view name,
                                  const Origin& origin);

/// A line of numbers under a line of headings.
class Row {
public:
  Row(const std::vector<std::string>& headings, std::string_view line, Origin origin);

  [[nodiscard]] std::optional<double> find(std::string_view heading) const;
  /// Refuses a row that lacks the column.
  [[nodiscard]] double operator[](std::string_view heading) const;

private:
  const std::vector<std::string>& headings_;
  std::vector<std::string_view> words_;
  Origin origin_;
};

/// Reads SRCMOD's format, which the USGS uses too.
FaultModel parse_fsp(std::string_view text, const std::string& name);
/// Reads the USGS's .param and UCSB's table, which come from one inversion program.
FaultModel parse_param(std::string_view text, const std::string& name);

}  // namespace miniapp::easywave
