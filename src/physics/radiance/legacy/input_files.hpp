#pragma once

#include <miniapp/plugin.hpp>

#include "radiance/tables/optics.hpp"

namespace miniapp::radiance {

/// Writes a case with synthetic tables into the folder `files.inputs`, so that JURASSIC can run
/// it too: case.ctl, atm.tab, obs.tab, and the tables and filters as text.
void write_input_files(const Parameters& parameters, const Scene& scene, const Optics& optics,
                       const Communicator& comm);

}  // namespace miniapp::radiance
