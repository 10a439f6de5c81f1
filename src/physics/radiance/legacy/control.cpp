#include "radiance/legacy/control.hpp"

#include <algorithm>
#include <iterator>
#include <limits>
#include <tuple>
#include <utility>

#include <miniapp/text.hpp>

#include "radiance/keys.hpp"
#include "radiance/legacy/control_file.hpp"

namespace miniapp::radiance {
namespace {

using Entry = ControlFile::Entry;
using Renaming = std::pair<const char*, const char*>;

constexpr int any = std::numeric_limits<int>::max();

constexpr std::string_view model_keys =
    "NG EMITTER ND NU NW WINDOW TBLBASE TBLFMT HYDZ CTM_CO2 CTM_H2O CTM_N2 CTM_O2 CTM_N2_SCALE "
    "CONTINUA REFRAC RAYDS RAYDZ FOV WRITE_BBT FORMOD IP NCL NSF SFTYPE RFMBIN DIRLIST";
constexpr std::string_view formod_keys = "TASK";
constexpr std::string_view kernel_keys =
    "RETP_ZMIN RETP_ZMAX RETT_ZMIN RETT_ZMAX RETQ_ZMIN RETQ_ZMAX RETK_ZMIN RETK_ZMAX";
/// These have no bearing on the results.
constexpr std::string_view harmless_keys =
    "USEGPU READ_BINARY WRITE_BINARY GPU_SHARED_MEMORY CHECKMODE WRITE_MATRIX CZ CX";

std::vector<std::string> keys_in(std::initializer_list<std::string_view> lists) {
  std::vector<std::string> all;
  for (const std::string_view list : lists) {
    for (const std::string_view key : split_words(list)) all.emplace_back(key);
  }
  return all;
}

class Translator {
public:
  Translator(const ControlFile& control, const std::string& file_name)
      : control_(control), keys_{.origin = {file_name}} {}

  Translation translate(bool wants_jacobian) && {
    refuse_other_physics();
    set_lists();
    set_numbers();
    set_switches();
    set_paths();
    if (wants_jacobian) {
      set_jacobian();
    } else {
      set_task();
    }
    const auto idle = keys_in({harmless_keys, wants_jacobian ? formod_keys : kernel_keys});
    std::ranges::move(control_.warnings(idle), std::back_inserter(warnings_));
    return {std::move(keys_), std::move(warnings_)};
  }

private:
  [[nodiscard]] Index count(const char* key, Index by_default, Index lowest, Index highest) const {
    const Entry* entry = control_.find(key);
    return entry != nullptr ? entry->integer(lowest, highest) : by_default;
  }

  void refuse_other_physics() const {
    const auto refuse_if = [&](bool is_asked_for, const char* key, const char* what) {
      if (!is_asked_for) return;
      const Entry& entry = *control_.find(key);
      throw InputError(
          entry.origin,
          fmt::format("{} = {} asks for {}, which miniapp does not offer", key, entry.value, what));
    };
    const auto is_set = [&](const char* key) {
      return control_.find(key) != nullptr && control_.find(key)->value != "-";
    };
    const Index surface = count("SFTYPE", 1, -any, any);
    refuse_if(count("IP", 1, -any, any) != 1, "IP", "a 2-D or 3-D atmosphere");
    refuse_if(count("NCL", 0, 0, any) > 0, "NCL", "a cloud layer");
    refuse_if(count("NSF", 0, 0, any) > 0, "NSF", "a surface layer");
    refuse_if(surface != 1 && surface != 2, "SFTYPE", "a surface that is not black");
    refuse_if(is_set("RFMBIN"), "RFMBIN", "the RFM model");
    refuse_if(is_set("DIRLIST"), "DIRLIST", "a run in each of several folders");
  }

  /// The values of KEY[0] … KEY[n − 1], where `count_key` gave n.
  void set_list(const char* path, const char* key, const char* count_key, Index n,
                const char* by_default = nullptr) {
    if (n == 0) return;
    const Origin& origin = control_.find(count_key)->origin;
    Setting list = Setting::list({}, origin);
    for (Index k = 0; k < n; ++k) {
      const Entry* entry = control_.find(key, k);
      if (entry == nullptr && by_default == nullptr) {
        throw InputError(origin,
                         fmt::format("{} is {}, but {}[{}] is missing", count_key, n, key, k));
      }
      list.children.push_back(entry != nullptr ? Setting::value(entry->value, entry->origin)
                                               : Setting::value(by_default, origin));
    }
    keys_.set(path, std::move(list));
  }

  void set_lists() {
    const Index channels = count("ND", 0, 1, most_channels);
    if (channels == 0) throw InputError(keys_.origin, "ND, the number of channels, is missing");
    set_list("gases", "EMITTER", "NG", gases());
    set_list("channels.wavenumbers", "NU", "ND", channels);
    for (Index k = 0; k < channels; ++k) {
      if (const Entry* window = control_.find("WINDOW", k))
        std::ignore = window->integer(0, windows() - 1);
    }
    if (windows() == 1) return;
    keys_.set("atmosphere.windows", std::to_string(windows()), control_.find("NW")->origin);
    set_list("channels.windows", "WINDOW", "ND", channels, "0");
  }

  void set_numbers() {
    for (const auto& [key, path] :
         {Renaming{"RAYDS", "tracing.step"}, Renaming{"RAYDZ", "tracing.vertical_step"},
          Renaming{"CTM_N2_SCALE", "continua.n2_scale"}}) {
      if (const Entry* entry = control_.find(key)) {
        keys_.set(path, fmt::format("{}", entry->real()), entry->origin);
      }
    }
    if (const Entry* entry = control_.find("HYDZ"); entry != nullptr && entry->real() >= 0) {
      keys_.set("atmosphere.balance_altitude", entry->value, entry->origin);
    }
  }

  void set_switches() {
    for (const auto& [key, path] :
         {Renaming{"CTM_CO2", "continua.co2"}, Renaming{"CTM_H2O", "continua.h2o"},
          Renaming{"CTM_N2", "continua.n2"}, Renaming{"CTM_O2", "continua.o2"},
          Renaming{"REFRAC", "tracing.refraction"},
          Renaming{"WRITE_BBT", "brightness_temperature"}}) {
      if (const Entry* entry = control_.find(key)) {
        keys_.set(path, entry->integer(-any, any) != 0 ? "true" : "false", entry->origin);
      }
    }
    if (count("TBLFMT", 1, 1, 2) == 2) keys_.set("tables.format", "binary", keys_.origin);
    if (count("FORMOD", 2, 0, 2) == 0) keys_.set("method", "curtis_godson", keys_.origin);
  }

  void set_paths() {
    const Entry* base = control_.find("TBLBASE");
    if (base == nullptr) throw InputError(keys_.origin, "TBLBASE, the tables' path, is missing");
    keys_.set("tables.base", base->as_typed, base->origin);
    for (const auto& [key, path] :
         {Renaming{"FOV", "field_of_view"}, Renaming{"CONTINUA", "continua.folder"}}) {
      const Entry* entry = control_.find(key);
      if (entry != nullptr && !entry->value.starts_with('-')) {
        keys_.set(path, entry->as_typed, entry->origin);
      }
    }
  }

  /// Only the first letter counts. `profiles` asks for what miniapp always does.
  void set_task() {
    const Entry* task = control_.find("TASK");
    if (task == nullptr) return;
    const char initial = lower_case(task->value).front();
    if (initial == 'c') {
      keys_.set("contributions", "true", task->origin);
    } else if (initial != 'p' && initial != '-') {
      warnings_.push_back(task->origin.say(fmt::format(
          "TASK = {} is ignored; miniapp has the tasks contrib and profiles", task->value)));
    }
  }

  void add_range(const std::string& quantity, const Entry* lowest, const Entry* highest) {
    constexpr double unset = -999;
    if (highest == nullptr || highest->real() == unset) {
      if (lowest == nullptr || lowest->real() == unset) return;
      warnings_.push_back(lowest->origin.say(lowest->key + " is ignored, since it has no ZMAX"));
      return;
    }
    const Origin& origin = highest->origin;
    Setting& range = keys_.append("jacobian", origin);
    range.set("quantity", quantity, origin);
    const double from = lowest != nullptr ? lowest->real() : unset;
    range.set("altitudes",
              Setting::list({fmt::format("{}", from), fmt::format("{}", highest->real())}, origin));
  }

  void set_jacobian() {
    add_range("pressure", control_.find("RETP_ZMIN"), control_.find("RETP_ZMAX"));
    add_range("temperature", control_.find("RETT_ZMIN"), control_.find("RETT_ZMAX"));
    for (Index gas = 0; gas < gases(); ++gas) {
      add_range(control_.find("EMITTER", gas)->value, control_.find("RETQ_ZMIN", gas),
                control_.find("RETQ_ZMAX", gas));
    }
    for (Index window = 0; window < windows(); ++window) {
      add_range(fmt::format("extinct_window_{}", window), control_.find("RETK_ZMIN", window),
                control_.find("RETK_ZMAX", window));
    }
  }

  [[nodiscard]] Index gases() const { return count("NG", 0, 0, most_gases); }
  [[nodiscard]] Index windows() const { return count("NW", 1, 1, most_windows); }

  const ControlFile& control_;
  Setting keys_;
  std::vector<std::string> warnings_;
};

}  // namespace

Translation translate_control(std::string_view text, const std::string& file_name,
                              std::span<const std::string> pairs, bool wants_jacobian) {
  const ControlFile control(text, file_name, pairs,
                            keys_in({model_keys, formod_keys, kernel_keys, harmless_keys}));
  return Translator(control, file_name).translate(wants_jacobian);
}

}  // namespace miniapp::radiance
