#include "radiance/tables/table_files.hpp"

#include <map>

#include <miniapp/text.hpp>

namespace miniapp::radiance {
namespace {

/// The names in a folder, by their spelling in lower case.
class Listing {
public:
  explicit Listing(const std::filesystem::path& folder) {
    std::error_code unreadable;
    for (const auto& entry : std::filesystem::directory_iterator(folder, unreadable)) {
      names_.emplace(lower_case(entry.path().filename().string()), entry.path().filename());
    }
  }

  /// Empty if there is none.
  [[nodiscard]] std::string name_like(const std::filesystem::path& start) const {
    const std::string wanted = lower_case(start.filename().string());
    const auto found = names_.lower_bound(wanted);
    return found != names_.end() && found->first.starts_with(wanted) ? found->second : "";
  }

private:
  std::map<std::string, std::string> names_;
};

std::string channel_stem(const std::string& base, double wavenumber) {
  return fmt::format("{}_{:.4f}", base, wavenumber);
}

}  // namespace

std::string filter_file(const std::string& base, double wavenumber) {
  return channel_stem(base, wavenumber) + ".filt";
}

std::string table_file(const std::string& base, double wavenumber, const std::string& gas,
                       bool is_binary) {
  return fmt::format("{}_{}.{}", channel_stem(base, wavenumber), gas, is_binary ? "bin" : "tab");
}

void refuse_misnamed_tables(const Parameters& parameters, const Scene& scene) {
  const std::string& base = parameters.text("tables.base");
  const bool is_binary = parameters.text("tables.format") == "binary";
  const Listing folder(std::filesystem::path(base).parent_path());
  bool has_found_any = false;
  std::string of_another_gas;
  for (const double wavenumber : scene.wavenumbers) {
    const std::string stem = channel_stem(base, wavenumber) + "_";
    if (of_another_gas.empty()) of_another_gas = folder.name_like(stem);
    for (const std::string& gas : scene.gases) {
      const std::string file = table_file(base, wavenumber, gas, is_binary);
      if (std::filesystem::exists(file)) {
        has_found_any = true;
      } else if (const std::string other = folder.name_like(stem + gas + "."); !other.empty()) {
        throw InputError(
            {file}, fmt::format("cannot be found, but the folder has {}. A table ends in .tab, or "
                                "in .bin with TBLFMT = 2 (tables.format: binary), and spells the "
                                "gas as the case does. For a transparent gas, make an empty file",
                                other));
      }
    }
  }
  if (has_found_any || scene.gases.empty() || of_another_gas.empty()) return;
  throw InputError(parameters.origin("gases"),
                   fmt::format("no table is found for {}, so that the air would be transparent; "
                               "the folder has others, such as {}",
                               join(scene.gases), of_another_gas));
}

}  // namespace miniapp::radiance
