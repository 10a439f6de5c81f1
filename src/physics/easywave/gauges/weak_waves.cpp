#include "easywave/gauges/weak_waves.hpp"

#include <string>

#include "easywave/source/keys.hpp"

namespace miniapp::easywave {
namespace {

/// After ten hours on the Pacific, a fifth of the crests of this many times `ssh.zero` are off by
/// 2 % or more, and the error grows quickly below that.
constexpr double least_ratio = 300;

std::string weak_points(const std::vector<Poi>& pois,
                        const std::vector<Records::Extremes>& extremes, double least) {
  std::vector<std::size_t> weak;
  for (std::size_t k = 0; k < extremes.size(); ++k) {
    if (extremes[k].peak > 0 && extremes[k].peak < least * pois[k].gain()) weak.push_back(k);
  }
  if (weak.empty()) return {};
  return fmt::format("at {} point(s), such as '{:.60}'", weak.size(), pois[weak.front()].name);
}

std::string weak_area(const Ocean& ocean, const Decomposition& mesh, double least) {
  Index surplus = 0;
  for (const Box& band : bands_of(mesh.owned())) {
    for (const float crest : ocean.fetch(Ocean::Quantity::peak, band).values) {
      if (crest > 0) surplus += crest < least ? 1 : -1;
    }
  }
  return mesh.comm.sum(surplus) > 0 ? "over most of the sea that they reach" : "";
}

}  // namespace

void warn_of_weak_waves(const Parameters& parameters, const std::vector<Poi>& pois,
                        const std::vector<Records::Extremes>& extremes, const Ocean& ocean,
                        const Decomposition& mesh) {
  const double zero = parameters.real("ssh.zero");
  if (zero <= superposable_zero) return;
  const double least = least_ratio * zero;
  const std::string where =
      pois.empty() ? weak_area(ocean, mesh, least) : weak_points(pois, extremes, least);
  if (where.empty()) return;
  log::warn(fmt::format(
      "the crests are below {:g} m {}, and ssh.zero and the source's cut-off may change such low "
      "waves by several per cent; to scale or sum runs, {}",
      least, where,
      is_superposable(parameters) ? "leave out ssh.zero" : "set source.superposable"));
}

}  // namespace miniapp::easywave
