#pragma once

#include <string>
#include <vector>

#include "radiance/scene/scene.hpp"
#include "radiance/tables/continua.hpp"
#include "radiance/tables/planck.hpp"
#include "radiance/tables/table.hpp"

namespace miniapp::radiance {

/// A gas that is not transparent in a channel.
struct Absorber {
  int channel;
  int gas;
  Table table;
};

/// How the air absorbs and emits in each channel. Every rank has the whole.
struct Optics {
  std::vector<Absorber> absorbers;  ///< Channel after channel.
  std::vector<SourceTable> sources;
  std::vector<Continua> continua;
};

/// This is collective, and each file is read by one rank.
Optics load_optics(const Parameters& parameters, const Scene& scene, const Communicator& comm);

struct ExpectedTables {
  int count;
  double bytes;  ///< In device memory.
  double largest_file_bytes;
};

/// Estimates the tables from the sizes of their files, without reading them, and refuses those that
/// are misnamed. It is collective.
ExpectedTables expect_tables(const Parameters& parameters, const Scene& scene,
                             const Communicator& comm);

}  // namespace miniapp::radiance
