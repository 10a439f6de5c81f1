#pragma once

#include <string>
#include <vector>

#include "physics/radiance/continua.hpp"
#include "physics/radiance/planck.hpp"
#include "physics/radiance/scene.hpp"
#include "physics/radiance/table.hpp"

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

/// Collective; each file is read by one rank.
Optics load_optics(const Parameters& parameters, const Scene& scene, const Communicator& comm);

/// The device memory that the tables will take, judged by the sizes of their files.
double expected_table_bytes(const Parameters& parameters, const Scene& scene,
                            const Communicator& comm);

std::string filter_file(const std::string& base, double wavenumber);
std::string table_file(const std::string& base, double wavenumber, const std::string& gas,
                       bool is_binary);

}  // namespace miniapp::radiance
