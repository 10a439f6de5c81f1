#include "easywave/legacy/keys.hpp"

namespace miniapp::easywave {

Schema original_keys() {
  return {
      Key::text("original.label", "Write easyWave's files, with names that start so").optional(),
      Key::real("original.snapshot_minutes", "The time between easyWave's snapshots; 0 for none")
          .at_least(0)
          .at_most(1e6)
          .by_default(5),
      Key::real("original.progress_minutes",
                "The time between easyWave's progress lines; 0 for none")
          .at_least(0)
          .at_most(1e6)
          .by_default(10)
          .adjustable(),
      Key::real("original.transparency", "In easyWave's snapshots, smaller heights become 9999")
          .in("m")
          .at_least(0)
          .by_default(0),
      Key::flag("original.poi_report", "List the points that were placed and dropped")
          .by_default(false),
      Key::real("original.dump", "Wall time between rewrites of easyWave's final files; 0 for none")
          .in("ms")
          .at_least(0)
          .by_default(0)
          .adjustable(),
      Key::flag("original.verbose", "Print the loop's time and the final window")
          .by_default(false)
          .adjustable(),
  };
}

}  // namespace miniapp::easywave
