#include "physics/easywave/coefficients.hpp"

#include "physics/easywave/earth.hpp"

namespace miniapp::easywave {

Row row_coefficients(const io::Lattice& lattice, Index y, double time_step, bool latitude_shift) {
  const double shift = latitude_shift ? 0.5 : 0;
  const auto latitude = [&](double rows_north) {
    return radians(lattice.lat(static_cast<double>(y) + rows_north));
  };
  // Past a pole there is only land, but its numbers must be finite.
  const auto cosine = [&](double rows_north) {
    return std::max(std::cos(latitude(rows_north)), 1e-9);
  };
  const double dx = metres_per_degree * lattice.lon_step;
  const double dy = metres_per_degree * lattice.lat_step;
  const double n_unit = gravity * time_step / (2 * dy);
  const double m_unit = gravity * time_step / (2 * dx * cosine(shift));
  const double next_m_unit = gravity * time_step / (2 * dx * cosine(shift + 1));
  const double across_rows = time_step * n_unit / (dy * cosine(shift));
  const double turn_m = time_step * earth_rotation * std::sin(latitude(shift)) / 2;
  const double turn_n = time_step * earth_rotation * std::sin(latitude(shift + 0.5)) / 2;
  return {.east = static_cast<float>(time_step * m_unit / (dx * cosine(shift))),
          .north = static_cast<float>(across_rows * cosine(0.5)),
          .south = static_cast<float>(across_rows * cosine(-0.5)),
          .m_unit = static_cast<float>(m_unit),
          .n_unit = static_cast<float>(n_unit),
          .m_from_n = static_cast<float>(turn_m * n_unit / m_unit),
          .n_from_m = static_cast<float>(turn_n * m_unit / n_unit),
          .n_from_next_m = static_cast<float>(turn_n * next_m_unit / n_unit)};
}

}  // namespace miniapp::easywave
