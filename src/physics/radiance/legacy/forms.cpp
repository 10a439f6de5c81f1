#include "radiance/legacy/forms.hpp"

#include <miniapp/plugin.hpp>
#include <miniapp/text.hpp>

#include "radiance/legacy/control.hpp"

namespace miniapp::radiance {
namespace {

OriginalForm form(const std::string& program, const std::string& result, const std::string& key) {
  const std::string usage =
      fmt::format("{} CTL OBS ATM {} [KEY VALUE]... [OPTIONS]", program, result);
  const auto translate = [=](const std::vector<std::string>& arguments, const Communicator& comm) {
    constexpr std::size_t first_pair = 5;
    constexpr std::size_t size_limit = std::size_t{64} << 20;
    if (arguments.size() < first_pair) {
      throw InputError({program}, "needs four files: miniapp " + usage);
    }
    // As in JURASSIC, "-" stands for no control file.
    const std::string& file = arguments[1];
    auto [keys, warnings] =
        translate_control(file == "-" ? "" : read_text(comm, file, size_limit), file,
                          std::span(arguments).subspan(first_pair), program == "kernel");
    for (const std::string& warning : warnings) log::warn(warning);
    keys.set("rays.file", arguments[2], {program});
    keys.set("atmosphere.file", arguments[3], {program});
    keys.set(key, arguments[4], {program});
    return keys;
  };
  return {program, usage, translate};
}

}  // namespace

std::vector<OriginalForm> original_forms() {
  return {form("formod", "RAD", "files.radiance"), form("kernel", "KERNEL", "files.kernel")};
}

}  // namespace miniapp::radiance
