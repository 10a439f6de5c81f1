#include "radiance/scene/field_of_view.hpp"

#include <algorithm>

#include <miniapp/plugin.hpp>

#include "radiance/numerics.hpp"

namespace miniapp::radiance {
namespace {

/// As in JURASSIC, a ray is mixed with those up to five rows away.
constexpr Index reach = 5;

/// Holds the rows at the ends of all ranks' blocks, which are all that other ranks can need.
class EdgeRows {
public:
  EdgeRows(const RowBlock& block, const Communicator& comm) : width_(block.width) {
    for (Index row = block.first; row < block.end; ++row) {
      if (row >= block.first + reach && row < block.end - reach) continue;
      rows_.push_back(row);
      values_.insert(values_.end(), block[row], block[row] + width_);
    }
    rows_ = comm.all_gather(rows_);
    values_ = comm.all_gather(values_);
  }

  const double* operator[](Index row) const {
    return &values_[(std::ranges::lower_bound(rows_, row) - rows_.begin()) * width_];
  }

private:
  Index width_;
  std::vector<Index> rows_;
  std::vector<double> values_;
};

struct Neighbour {
  double altitude;
  Index job;
};

/// Returns a job's neighbours and the job itself, in rising altitude of their view points.
std::vector<Neighbour> neighbours_of(Index number, const Scene& scene, const Jobs& jobs) {
  const Job job = jobs[number];
  std::vector<Neighbour> neighbours;
  for (Index k = std::max<Index>(number - reach, 0); k <= number + reach && k < jobs.size(); ++k) {
    const Job other = jobs[k];
    const Index places = other.ray - job.ray;
    const bool same_repeat = scene.listing_of(other.ray) - scene.listing_of(job.ray) == places;
    if (other.element == job.element && other.contribution == job.contribution && same_repeat &&
        std::abs(places) <= reach && scene.ray(other.ray).time == scene.ray(job.ray).time) {
      neighbours.push_back({scene.ray(other.ray).view.altitude, k});
    }
  }
  std::ranges::sort(neighbours, {}, &Neighbour::altitude);
  return neighbours;
}

/// Returns each neighbour's weight in Σ w I(z + offset), where I is linear in altitude between the
/// neighbours.
std::vector<double> shares_of(const std::vector<Neighbour>& neighbours, double altitude,
                              const std::vector<Weight>& field_of_view) {
  const auto node = [&](int i) { return neighbours[i].altitude; };
  std::vector<double> shares(neighbours.size());
  for (const auto& [offset, weight] : field_of_view) {
    const int i = cell_of(altitude + offset, static_cast<int>(neighbours.size()), node);
    const double upper = (altitude + offset - node(i)) / (node(i + 1) - node(i));
    shares[i] += weight * (1 - upper);
    shares[i + 1] += weight * upper;
  }
  return shares;
}

}  // namespace

void require_scans(const std::vector<Ray>& rays, const std::string& file_name) {
  for (Index ray = 0; ray < std::ssize(rays); ++ray) {
    std::vector<double> altitudes;
    for (Index k = std::max<Index>(ray - reach, 0); k <= ray + reach && k < std::ssize(rays); ++k) {
      if (rays[k].time == rays[ray].time) altitudes.push_back(rays[k].view.altitude);
    }
    const auto never = [&](auto order) {
      return std::ranges::adjacent_find(altitudes, order) == altitudes.end();
    };
    if (altitudes.size() > 1 && (never(std::greater_equal()) || never(std::less_equal()))) continue;
    throw InputError({file_name, rays[ray].line},
                     fmt::format("a field of view needs other rays of the same time within {} rows "
                                 "of this one, with view points that all rise or all fall",
                                 reach));
  }
}

void apply_field_of_view(RowBlock& spectra, const Scene& scene, const Jobs& jobs,
                         const Communicator& comm) {
  const EdgeRows edge_rows(spectra, comm);
  RowBlock mixed(spectra.first, spectra.end, spectra.width);
  for (Index job = spectra.first; job < spectra.end; ++job) {
    const std::vector<Neighbour> neighbours = neighbours_of(job, scene, jobs);
    const std::vector<double> shares =
        shares_of(neighbours, scene.ray(jobs[job].ray).view.altitude, scene.field_of_view);
    for (std::size_t k = 0; k < neighbours.size(); ++k) {
      const Index other = neighbours[k].job;
      const double* values = spectra.holds(other) ? spectra[other] : edge_rows[other];
      for (Index channel = 0; channel < spectra.width; ++channel) {
        mixed[job][channel] += shares[k] * values[channel];
      }
    }
  }
  spectra = std::move(mixed);
}

}  // namespace miniapp::radiance
