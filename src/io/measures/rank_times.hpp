#pragma once

// Reduces every rank's computing time to figures whose size does not depend on the rank count.

#include <optional>
#include <span>
#include <vector>

namespace miniapp::io {

/// What one rank did in the loop, apart from communicating and waiting.
struct RankWork {
  double seconds = 0;
  double modelled_bytes = 0;
};

struct RankTimes {
  static constexpr int most_slowest = 8;
  static constexpr int most_groups = 64;

  struct Rank {
    int rank = 0;
    RankWork work;
  };

  /// Consecutive ranks, and their seconds.
  struct Group {
    int first = 0;
    int last = 0;
    double min = 0;
    double mean = 0;
    double max = 0;
  };

  /// `ranks` must not be empty.
  static RankTimes of(std::span<const RankWork> ranks);

  /// The slowest rank, if the others had to wait long for it.
  [[nodiscard]] std::optional<Rank> straggler() const;

  /// Of the ranks that had work. Of two in the middle it is the lesser, so that one slow rank of
  /// two stands out.
  RankWork median;
  std::vector<Rank> slowest;  ///< The slowest comes first.
  std::vector<Group> groups;
};

}  // namespace miniapp::io
