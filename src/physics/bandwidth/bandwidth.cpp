// Microbenchmarks of memory and network. They give the roofline for the other plug-ins.

#include <algorithm>
#include <functional>

#include <miniapp/plugin.hpp>

#include "bandwidth/probes.hpp"

namespace miniapp::bandwidth {
namespace {

/// A tile and its halo must fit the 32 KiB of scratch memory that every back end has. That is 4096
/// doubles, of which a few are left for the back end's own use.
constexpr Index most_tile_cells = 4000;

/// The names of a probe's size and rate in the summary.
struct Unit {
  const char* size;
  const char* rate;
};
constexpr Unit in_bytes{"bytes", "gb_per_s"};
constexpr Unit in_operations{"operations", "gflop_per_s"};

const char* verdict(Index wrong) { return wrong == 0 ? "ok" : "FAILED"; }

bool wants(const Parameters& parameters, const std::string& probe) {
  const std::vector<std::string> probes = parameters.texts("probes");
  return std::find(probes.begin(), probes.end(), probe) != probes.end();
}

/// The ranks of a CPU node share its memory, so they divide the triad's length among them.
Index triad_length(const Parameters& parameters, const Communicator& comm) {
  return ceil_divide<Index>(parameters.integer("triad.length"),
                            device::is_gpu() ? 1 : comm.node().size());
}

class Probes : public Simulation {
public:
  explicit Probes(Bench bench) : bench_(std::move(bench)) {}

  Index advance(Index /*most*/) override {
    probe_memory();
    if (wants(bench_.parameters, "flops")) {
      record_arithmetic("double", multiply_adds<double>(bench_));
      record_arithmetic("single", multiply_adds<float>(bench_));
    }
    if (wants(bench_.parameters, "halo")) probe_network("halo", halo_exchange);
    if (wants(bench_.parameters, "allreduce")) probe_network("allreduce", all_reduce);
    if (wants(bench_.parameters, "pairs")) probe_pairs();
    finished_ = true;
    return 1;
  }

  [[nodiscard]] bool finished() const override { return finished_; }
  [[nodiscard]] double fraction_done() const override { return finished_ ? 1 : 0; }
  [[nodiscard]] double time() const override { return 0; }
  std::vector<Variable> variables() override { return {}; }
  /// A run of one step never leaves a checkpoint.
  void restore(const SavedState& /*saved*/) override {}

  Results conclude() override {
    log::print(fmt::format("{:26} {:>12} {:>12} {:>10} {:>7} {:>15}  check", "probe", "bytes", "µs",
                           "GB/s", "spread", "between ranks"));
    for (const std::string& line : lines_) log::print(line);
    return results_;
  }

private:
  void probe_memory() {
    const Parameters& parameters = bench_.parameters;
    if (wants(parameters, "copy")) record_memory("copy", copy(bench_));
    if (wants(parameters, "gradient")) {
      record_memory("gradient, direct", direct_gradient(bench_));
      for (const Index padding : parameters.integers("gradient.padding")) {
        record_memory(fmt::format("gradient, tiled, padding {}", padding),
                      tiled_gradient(bench_, static_cast<int>(padding)));
      }
    }
    if (wants(parameters, "triad")) {
      record_memory("triad", triad(bench_, triad_length(parameters, bench_.ranks.comm)));
    }
  }

  void record_memory(const std::string& name, const Reading& reading) {
    traffic().memory_bytes += reading.amount * static_cast<double>(reading.timing.runs);
    const double bytes = bench_.ranks.comm.sum(reading.amount);
    record("probes", name, static_cast<Index>(bytes), bytes, reading);
  }

  void record_arithmetic(const std::string& precision, const Reading& reading) {
    const double operations = bench_.ranks.comm.sum(reading.amount);
    record("flops", fmt::format("flops, {} (GFLOP/s)", precision), static_cast<Index>(operations),
           operations, reading, in_operations);
    results_.tables["flops"].back().emplace_back("precision", precision);
  }

  void probe_network(const std::string& name, Reading (*probe)(const Bench&, Index)) {
    for (const Index bytes : bench_.parameters.integers("network.bytes")) {
      const Reading reading = probe(bench_, bytes / Index{sizeof(double)});
      record(name, name, bytes, reading.amount, reading);
    }
  }

  void probe_pairs() {
    constexpr std::size_t most_lines = 8;
    std::vector<Link> links = links_between_pairs(bench_);
    std::ranges::sort(links, std::greater(), &Link::seconds);
    std::vector<Results::Record>& rows = results_.tables["pairs"];
    for (const Link& link : links) {
      const double gb_per_s = static_cast<double>(link.bytes) / link.seconds / 1e9;
      rows.push_back({{"first_rank", link.first_rank},
                      {"second_rank", link.second_rank},
                      {"round", link.round},
                      {"bytes", link.bytes},
                      {"latency_seconds", link.latency},
                      {"greatest_latency_seconds", link.greatest_latency},
                      {"gb_per_s", gb_per_s},
                      {"wrong_values", link.wrong}});
      const std::string name = fmt::format("ranks {} and {}", link.first_rank, link.second_rank);
      require_right(name, link.wrong);
      if (rows.size() > most_lines) continue;
      lines_.push_back(fmt::format("{:26} {:12} {:12.2f} {:10.2f} {:7} {:15}  {}", name, link.bytes,
                                   link.seconds * 1e6, gb_per_s, "", "", verdict(link.wrong)));
    }
  }

  void record(const std::string& table, const std::string& name, Index size, double amount,
              const Reading& reading, const Unit& unit = in_bytes) {
    const Timing& timing = reading.timing;
    const double rate = amount / timing.seconds / 1e9;
    const Index wrong = bench_.ranks.comm.sum(reading.wrong);
    const double fastest_rank = std::ranges::min(timing.by_rank);
    Results::Record row{{"name", name},
                        {unit.size, size},
                        {"seconds", timing.seconds},
                        {unit.rate, rate},
                        {"fastest_sample_seconds", timing.fastest_sample},
                        {"slowest_sample_seconds", timing.slowest_sample},
                        {"fastest_rank_seconds", fastest_rank},
                        {"wrong_values", wrong}};
    if (bench_.parameters.flag("by_rank")) {
      row.emplace_back("seconds_by_rank", timing.by_rank);
      row.emplace_back("amount_by_rank", bench_.ranks.comm.gather(std::vector{reading.amount}));
    }
    results_.tables[table].push_back(row);
    const auto percent = [&](double seconds) { return 100 * seconds / timing.seconds; };
    lines_.push_back(fmt::format("{:26} {:12} {:12.2f} {:10.2f} {:5.0f} % {:13.0f} %  {}", name,
                                 size, timing.seconds * 1e6, rate,
                                 percent(timing.slowest_sample - timing.fastest_sample),
                                 percent(timing.seconds - fastest_rank), verdict(wrong)));
    require_right(name, wrong);
  }

  void require_right(const std::string& name, Index wrong) {
    if (wrong > 0) results_.failed_check = fmt::format("{}: {} values are wrong", name, wrong);
  }

  Bench bench_;
  bool finished_ = false;
  Results results_;
  std::vector<std::string> lines_;
};

void check_sizes(const Parameters& parameters) {
  if (parameters.integer("copy.offset") >= parameters.integer("copy.length")) {
    parameters.refuse("copy.offset", "must be less than copy.length");
  }
  const Extent skip = parameters.extent("copy.skip");
  if (skip.x > skip.y) parameters.refuse("copy.skip", "must give the lower bound first");
  const Extent tile = parameters.extent("gradient.tile");
  if ((tile.x + 2) * (tile.y + 2) > most_tile_cells) {
    parameters.refuse("gradient.tile",
                      fmt::format("may have {} cells at most, with its halo", most_tile_cells));
  }
  if (wants(parameters, "pairs") && parameters.integers("network.bytes").empty()) {
    parameters.refuse("network.bytes", "needs a size for the pairs");
  }
  for (const Index bytes : parameters.integers("network.bytes")) {
    if (bytes % 8 != 0) parameters.refuse("network.bytes", "must be multiples of 8");
  }
}

Plan plan(const Parameters& parameters, const Communicator& comm) {
  check_sizes(parameters);
  const Extent cells = parameters.extent("gradient.cells");
  // The probes run one after the other, and each frees its arrays.
  Index values = 0;
  const auto need = [&](const std::string& probe, Index count) {
    if (wants(parameters, probe)) values = std::max(values, count);
  };
  need("copy", 2 * parameters.integer("copy.length"));
  need("gradient", 3 * cells.x * cells.y);
  need("triad", 3 * triad_length(parameters, comm));
  for (const Index bytes : parameters.integers("network.bytes")) need("halo", 9 * bytes / 8);
  return {.cells = {1, comm.size()},
          .bytes_per_rank = 1.0 * sizeof(double) * values,
          .split_rows_only = true};
}

const Registration registration({
    .name = "bandwidth",
    .summary = "Probes of memory, arithmetic and the network, such as the STREAM triad",
    .schema =
        {Key::choice("probes", {"copy", "gradient", "triad", "flops", "halo", "allreduce", "pairs"},
                     "The probes to run")
             .list_of()
             .by_default({"copy", "gradient", "triad", "halo", "allreduce"}),
         Key::integer("repeats", "Timed runs of each probe").at_least(1).by_default(100),
         Key::flag("by_rank", "The summary lists every rank's time for each probe")
             .by_default(false),
         Key::integer("launch.threads", "Threads of a team on a GPU; a CPU's teams have one")
             .at_least(1)
             .at_most(1024)
             .by_default(256),
         Key::integer("launch.block", "Values for each team, in the copy and the triad")
             .at_least(32)
             .at_most(1e9)
             .by_default(1024),
         Key::integer("copy.length", "Values for each rank")
             .at_least(1)
             .at_most(6e10)
             .by_default(2'000'000),
         Key::integer("copy.offset", "The first index that is copied").at_least(0).by_default(0),
         Key::integer("copy.skip", "Indices strictly between these are not copied")
             .list_of(2)
             .at_least(0)
             .at_most(6e10)
             .by_default({0, 0}),
         Key::integer("gradient.cells", "Cells in x and y for each rank")
             .list_of(2)
             .at_least(1)
             .at_most(46'000)
             .by_default({4096, 4096}),
         Key::integer("gradient.tile", "Cells in x and y for each team")
             .list_of(2)
             .at_least(1)
             .at_most(most_tile_cells)
             .by_default({32, 32}),
         Key::integer("gradient.padding",
                      "1 loads a tile's halo into scratch memory too; 0 does not")
             .list_of()
             .at_least(0)
             .at_most(1)
             .by_default({0, 1}),
         Key::integer("triad.length", "Values for each GPU or, in a CPU build, each node")
             .at_least(1)
             .at_most(6e10)
             .by_default(1 << 26),
         Key::integer("network.bytes",
                      "Sizes of a halo row and of an all-reduce; pairs send the largest")
             .list_of()
             .at_least(8)
             .at_most(1 << 30)
             .by_default({8, 64, 512, 4096, 32768, 262144, 2097152})},
    .plan = plan,
    .create = [](const Parameters& parameters,
                 const Decomposition& ranks) -> std::unique_ptr<Simulation> {
      return std::make_unique<Probes>(Bench{parameters, ranks});
    },
});

}  // namespace
}  // namespace miniapp::bandwidth
