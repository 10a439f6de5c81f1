#include "easywave/legacy/flags.hpp"

#include <array>

#include <miniapp/text.hpp>

namespace miniapp::easywave {
namespace {

/// The first three flags of the table must be given.
constexpr std::size_t required_flags = 3;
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
    Flag{"-progress", "original.progress_minutes"},
    Flag{"-nolog", "", Flag::toggle},
    Flag{"-gpu", "", Flag::toggle},
    Flag{"-threads_x", ""},
    Flag{"-threads_y", ""},
};

}  // namespace

Setting translate_flags(const std::vector<std::string>& arguments) {
  Setting keys{.origin = {"easywave"}};
  keys.set("model.latitude_shift", "true", keys.origin);
  keys.set("original.label", "eWave", keys.origin);
  apply_flags(flags, arguments, keys);
  for (const Flag& flag : std::span(flags).first(required_flags)) {
    if (keys.find(flag.key) != nullptr) continue;
    throw InputError(keys.origin, fmt::format("the flag {} is missing", flag.name));
  }
  return keys;
}

}  // namespace miniapp::easywave
