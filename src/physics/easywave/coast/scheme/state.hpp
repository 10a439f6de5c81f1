#pragma once

#include <miniapp/mesh.hpp>

#include "easywave/coast/case/setup.hpp"
#include "easywave/coast/model.hpp"
#include "easywave/coast/scheme/faces.hpp"

namespace miniapp::easywave::coast {

/// A rise of the ground in device memory.
struct Uplift {
  /// It consumes the patch, which must lie within the owned cells.
  Uplift(Patch&& given, const Box& owned);

  /// The indices are local.
  Box cells;
  Kokkos::View<float*, MemorySpace> values;
};

/// The fields of one grid. One that the case does not need is not allocated.
struct State {
  /// It consumes the patches of the set-up, one by one, but not its later uplifts.
  State(const Model& model, GridSetup& setup, const Decomposition& mesh);

  /// Moves the bed and the surface alike, so that dry land stays dry.
  void lift(const Uplift& uplift) const;

  DoubleBuffer<float> surface;
  DoubleBuffer<float> u;
  DoubleBuffer<float> v;
  Field<float> bed;
  Field<float> manning;
  Field<float> peak;
  Field<float> arrival;
  Field<float> trough;
  Field<float> peak_time;
  Field<float> speed;
  Field<float> momentum_flux;
};

inline bool is_allocated(const Field<float>& field) { return field.origin() != nullptr; }

/// The present flow, for kernels to read by local indices. It is valid until the next step.
struct GridView {
  /// These return what the next step will move through a cell's face, in m³/s.
  [[nodiscard]] KOKKOS_FUNCTION float east_transport(int i, int j) const {
    return height * face_flux(u(i, j), surface(i, j), surface(i + 1, j), bed(i, j), bed(i + 1, j));
  }
  [[nodiscard]] KOKKOS_FUNCTION float north_transport(int i, int j) const {
    return height * rows[j].north_face *
           face_flux(v(i, j), surface(i, j), surface(i, j + 1), bed(i, j), bed(i, j + 1));
  }
  [[nodiscard]] KOKKOS_FUNCTION float area(int j) const { return height / rows[j].inverse_width; }
  [[nodiscard]] KOKKOS_FUNCTION float depth(int i, int j) const {
    return surface(i, j) - bed(i, j);
  }

  Field<float> surface;
  Field<float> bed;
  Field<float> u;
  Field<float> v;
  const RowMetric* rows;
  /// The cells' extent from south to north, in metres.
  float height;
};

}  // namespace miniapp::easywave::coast
