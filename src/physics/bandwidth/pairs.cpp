#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

#include "bandwidth/probes.hpp"

namespace miniapp::bandwidth {
namespace {

/// The first rank of each node or, if there is only one node, all ranks.
std::vector<int> members_of(const Communicator& comm) {
  const Communicator node = comm.node();
  const bool takes_part = node.is_root() || node.size() == comm.size();
  return comm.all_gather(takes_part ? std::vector{comm.rank()} : std::vector<int>());
}

struct PingPong {
  double least_seconds = std::numeric_limits<double>::infinity();
  double greatest_seconds = 0;
  Index wrong = 0;
};

/// Times one way of a message's trip there and back. Between two ranks, a broadcast is one message.
PingPong ping_pong(const Communicator& pair, Index bytes, Index repeats) {
  std::vector<Index> expected(bytes / sizeof(Index));
  std::iota(expected.begin(), expected.end(), 1);
  std::vector<Index> there = pair.is_root() ? expected : std::vector<Index>(expected.size());
  std::vector<Index> back(expected.size());
  PingPong found;
  // The first trip makes the connection.
  for (Index trip = 0; trip <= repeats; ++trip) {
    const Stopwatch watch;
    pair.broadcast_bytes(std::as_writable_bytes(std::span(there)), 0);
    pair.broadcast_bytes(std::as_writable_bytes(std::span(pair.is_root() ? back : there)), 1);
    if (trip == 0) continue;
    const double seconds = watch.seconds() / 2;
    found.least_seconds = std::min(found.least_seconds, seconds);
    found.greatest_seconds = std::max(found.greatest_seconds, seconds);
  }
  for (std::size_t k = 0; k < back.size(); ++k) found.wrong += back[k] != expected[k] ? 1 : 0;
  return found;
}

}  // namespace

std::vector<Link> links_between_pairs(const Bench& bench) {
  const Communicator& comm = bench.ranks.comm;
  const std::vector<int> members = members_of(comm);
  const auto count = static_cast<int>(members.size());
  const auto place = static_cast<int>(std::ranges::find(members, comm.rank()) - members.begin());
  const Index repeats = bench.parameters.integer("repeats");
  const Index bytes = std::ranges::max(bench.parameters.integers("network.bytes"));
  const auto rounds = static_cast<int>(std::bit_width(members.size() - 1));
  std::vector<Link> links;
  for (int round = 0; round < rounds; ++round) {
    // Those whose places add up to 2 × round + 1, modulo their number, are partners. That gives
    // each a new partner in every round, near or far, and leaves at most one without.
    const int partner = place < count ? (2 * round + 1 + count - place) % count : place;
    const Communicator pair = comm.split(std::min(place, partner));
    if (partner != place) {
      const PingPong small = ping_pong(pair, sizeof(Index), repeats);
      const PingPong large = ping_pong(pair, bytes, repeats);
      if (pair.is_root()) {
        links.push_back({comm.rank(), members[partner], round, bytes, small.least_seconds,
                         small.greatest_seconds, large.least_seconds, small.wrong + large.wrong});
      }
    }
    comm.barrier();
  }
  return comm.gather(links);
}

}  // namespace miniapp::bandwidth
