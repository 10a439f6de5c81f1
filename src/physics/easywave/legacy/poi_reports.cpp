#include "easywave/legacy/poi_reports.hpp"
#include <fmt/ranges.h>
#include <cmath>
#include <miniapp/files.hpp>
#include <span>

namespace miniapp::easywave {

void write_poi_lists(const Pois& pois, const io::Lattice& grid, const Communicator& comm) {
  io::RootFile accepted(comm, "poi_accepted.lst");
  accepted.write("ID lon lat   lonIJ latIJ depthIJ   dist[km]\n");
  for (const Poi& poi : pois.placed) {
    accepted.print("{} {:.4f} {:.4f}   {:.4f} {:.4f} {:.1f}   {:.3f}\n", poi.name, poi.lon, poi.lat,
                   grid.lon(poi.x), grid.lat(poi.y), poi.depth, poi.distance / 1000);
  }
  accepted.finish();
  io::RootFile rejected(comm, "poi_rejected.lst");
  for (const Poi& poi : pois.dropped) rejected.print("{}\n", poi.line);
  rejected.finish();
}

void write_poi_series(const std::string& path, Records& records, Index steps,
                      const Communicator& comm) {
  const Index samples = records.samples_after(steps);
  const std::span<const float> series = records.series().gathered(samples);
  const std::size_t count = records.pois().placed.size();
  io::RootFile file(comm, path);
  file.write("Minute");
  for (const Poi& poi : records.pois().placed) file.print("   {}", poi.name);
  for (Index k = 0; k < samples && comm.is_root(); ++k) {
    file.print("\n{:6.2f} {:7.3f}", k * records.seconds_between_samples() / 60,
               fmt::join(series.subspan(k * count, count), " "));
  }
  file.write("\n");
  file.finish();
}

void write_poi_summary(const std::string& path, const Records& records, const Ocean& ocean,
                       const Communicator& comm) {
  const std::vector<Records::Extremes> extremes = records.extremes(ocean);
  io::RootFile file(comm, path);
  file.write("ID ETA EWH\n");
  for (std::size_t k = 0; k < extremes.size(); ++k) {
    const float arrival = extremes[k].arrival;
    file.print("{} {:6.2f} {:6.3f}\n", records.pois().placed[k].name,
               std::isnan(arrival) ? -1 : arrival / 60.0, extremes[k].peak);
  }
  file.finish();
}

}  // namespace miniapp::easywave
