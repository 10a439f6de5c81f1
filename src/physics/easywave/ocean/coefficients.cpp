#include "easywave/ocean/coefficients.hpp"

#include "easywave/earth.hpp"

namespace miniapp::easywave {

RowCoefficients row_coefficients(const io::Lattice& lattice, Index y, double time_step,
                                 bool latitude_shift) {
  const double shift = latitude_shift ? 0.5 : 0;
  const auto latitude = [&](double rows_north) {
    return radians(lattice.lat(static_cast<double>(y) + rows_north));
  };
  // A face beyond a pole carries no flux, but its coefficients must still be finite.
  const auto cosine = [&](double rows_north) {
    return std::max(std::cos(latitude(rows_north)), 1e-9);
  };
  const double dx = metres_per_degree * lattice.lon_step;
  const double dy = metres_per_degree * lattice.lat_step;
  const double n_unit = gravity * time_step / (2 * dy);
  const double m_unit = gravity * time_step / (2 * dx * cosine(shift));
  const double next_m_unit = gravity * time_step / (2 * dx * cosine(shift + 1));
  const double across_rows = time_step * n_unit / (dy * cosine(shift));
  const double coriolis = 2 * earth_rotation * std::sin(latitude(shift + 0.5));
  // The aspect ratio is the length of a north face over that of an east face.
  const double aspect = dx * cosine(0.5) / dy;
  return {.east = static_cast<float>(time_step * m_unit / (dx * cosine(shift))),
          .north = static_cast<float>(across_rows * cosine(0.5)),
          .south = static_cast<float>(across_rows * cosine(-0.5)),
          .m_unit = static_cast<float>(m_unit),
          .n_unit = static_cast<float>(n_unit),
          .coriolis = static_cast<float>(coriolis * time_step * aspect / 2),
          .n_from_m = static_cast<float>(m_unit / (n_unit * aspect)),
          .n_from_next_m = static_cast<float>(next_m_unit / (n_unit * aspect))};
}

}  // namespace miniapp::easywave
