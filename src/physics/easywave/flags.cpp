#include "physics/easywave/flags.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"

namespace miniapp::easywave {
namespace {

struct Flag {
  enum Kind { valued, toggle };

  std::string_view name;
  /// Empty for a flag that has no meaning here.
  std::string_view key;
  Kind kind = valued;
};

constexpr std::array flags{
    Flag{"-grid", "grid.file"},
    Flag{"-source", "source.file"},
    Flag{"-time", "time.minutes"},
    Flag{"-step", "time.step"},
    Flag{"-coriolis", "model.coriolis", Flag::toggle},
    Flag{"-adjust_ztop", "source.adjust_top", Flag::toggle},
    Flag{"-min_depth", "grid.min_depth"},
    Flag{"-ssh0_rel", "source.cutoff_fraction"},
    Flag{"-ssh0_abs", "source.cutoff"},
    Flag{"-ssh_arrival", "ssh.arrival"},
    Flag{"-ssh_clip", "ssh.disturbed"},
    Flag{"-ssh_zero", "ssh.zero"},
    Flag{"-ssh_transparency", "original.transparency"},
    Flag{"-poi", "pois.file"},
    Flag{"-poi_report", "original.poi_report", Flag::toggle},
    Flag{"-poi_dt_out", "pois.interval"},
    Flag{"-poi_search_dist", "pois.search_distance"},
    Flag{"-poi_min_depth", "pois.min_depth"},
    Flag{"-poi_max_depth", "pois.max_depth"},
    Flag{"-propagation", "original.snapshot_minutes"},
    Flag{"-dump", "original.dump"},
    Flag{"-label", "original.label"},
    Flag{"-verbose", "original.verbose", Flag::toggle},
    Flag{"-progress", ""},
    Flag{"-nolog", "", Flag::toggle},
    Flag{"-gpu", "", Flag::toggle},
    Flag{"-threads_x", ""},
    Flag{"-threads_y", ""},
};

const Flag* find_flag(std::string_view name) {
  const auto* found =
      std::find_if(flags.begin(), flags.end(), [&](const Flag& flag) { return flag.name == name; });
  return found == flags.end() ? nullptr : found;
}

[[noreturn]] void refuse_unknown(const std::string& word) {
  std::vector<std::string> names;
  names.reserve(flags.size());
  for (const Flag& flag : flags) names.emplace_back(flag.name);
  throw InputError(
      {word}, fmt::format("unknown flag; the nearest valid flag is '{}'", nearest(word, names)));
}

}  // namespace

Setting translate_flags(const std::vector<std::string>& arguments) {
  Setting keys{.origin = {"easywave"}};
  keys.set("model.latitude_shift", "true", keys.origin);
  keys.set("original.label", "eWave", keys.origin);
  for (std::size_t k = 1; k < arguments.size(); ++k) {
    const Origin origin{arguments[k]};
    const Flag* flag = find_flag(origin.source);
    if (flag == nullptr) refuse_unknown(origin.source);
    if (flag->kind == Flag::valued) ++k;
    if (flag->kind == Flag::valued && (k == arguments.size() || find_flag(arguments[k]))) {
      throw InputError(origin, "needs a value");
    }
    const std::string value = flag->kind == Flag::valued ? arguments[k] : "true";
    if (!flag->key.empty()) {
      keys.set(flag->key, value, origin);
    } else if (flag->kind == Flag::valued) {
      require_real(value, "its value", origin);
    }
  }
  for (const std::string_view name : {"-grid", "-source", "-time"}) {
    if (keys.find(find_flag(name)->key) != nullptr) continue;
    throw InputError(keys.origin, fmt::format("the flag {} is missing", name));
  }
  return keys;
}

}  // namespace miniapp::easywave
