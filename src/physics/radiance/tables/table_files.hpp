#pragma once

// The names of tables and filters, and what it means when a table is not there.

#include <string>
#include <vector>

#include "radiance/scene/scene.hpp"

namespace miniapp::radiance {

std::string filter_file(const std::string& base, double wavenumber);
std::string table_file(const std::string& base, double wavenumber, const std::string& gas,
                       bool is_binary);

/// A gas without a table is transparent. That is refused where the folder shows it to be a
/// mistake: the table is there in another format or spelling, or none is found although the
/// channels have some.
void refuse_misnamed_tables(const Parameters& parameters, const Scene& scene);

}  // namespace miniapp::radiance
