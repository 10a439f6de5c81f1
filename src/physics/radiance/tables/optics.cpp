#include "radiance/tables/optics.hpp"

#include <miniapp/plugin.hpp>
#include <miniapp/text.hpp>

#include "radiance/lanes/host_threads.hpp"
#include "radiance/scene/synthetic.hpp"
#include "radiance/tables/rows.hpp"
#include "radiance/tables/table_files.hpp"

namespace miniapp::radiance {
namespace {

/// Reads or synthesises tables and filters. Tables are numbered by (channel, gas).
class Library {
public:
  Library(const Parameters& parameters, const Scene& scene)
      : scene_(scene), format_(parameters.text("tables.format")) {
    if (is_synthetic()) {
      require_synthetic_gases(parameters, scene);
    } else if (parameters.has("tables.base")) {
      base_ = parameters.text("tables.base");
    } else {
      parameters.refuse("tables.base", "must be given, unless tables.format is synthetic");
    }
  }

  [[nodiscard]] bool is_synthetic() const { return format_ == "synthetic"; }
  [[nodiscard]] int tables() const { return scene_.channels() * gases(); }
  [[nodiscard]] int channel_of(int number) const { return number / gases(); }
  [[nodiscard]] int gas_of(int number) const { return number % gases(); }

  [[nodiscard]] std::string file_of(int number) const {
    return table_file(base_, scene_.wavenumbers[channel_of(number)], scene_.gases[gas_of(number)],
                      format_ == "binary");
  }

  [[nodiscard]] Table table(int number) const {
    if (is_synthetic()) {
      return synthetic::table(scene_.gases[gas_of(number)], scene_.wavenumbers[channel_of(number)]);
    }
    const std::string file = file_of(number);
    if (!std::filesystem::exists(file)) return {};
    return format_ == "binary" ? parse_binary_table(read_bytes(file, data_file_limit), file)
                               : parse_text_table(read_text(file, data_file_limit), file);
  }

  [[nodiscard]] double file_bytes(int number) const {
    if (is_synthetic()) return 0;
    std::error_code missing;
    const auto bytes = static_cast<double>(std::filesystem::file_size(file_of(number), missing));
    return missing ? 0 : bytes;
  }

  /// A node has 8 bytes, and its share of the guides 3 more; as a row of text it has about 31.
  [[nodiscard]] double expected_bytes(double file_bytes) const {
    if (is_synthetic()) return 2.5e6;
    return file_bytes * (format_ == "binary" ? 1.5 : 0.35);
  }

  [[nodiscard]] SourceTable source(int channel) const {
    const double wavenumber = scene_.wavenumbers[channel];
    if (is_synthetic()) return SourceTable::of(synthetic::filter(wavenumber));
    const std::string file = filter_file(base_, wavenumber);
    return SourceTable::of(parse_filter(read_typed_rows(file), file, wavenumber));
  }

private:
  [[nodiscard]] int gases() const { return static_cast<int>(scene_.gases.size()); }

  const Scene& scene_;
  std::string format_;
  std::string base_;
};

void broadcast(SourceTable& source, int from, const Communicator& comm) {
  comm.broadcast_value(source, from);
}

void broadcast(Table& table, int from, const Communicator& comm) {
  comm.broadcast(table.grid.pressures, from);
  comm.broadcast(table.grid.first_curves, from);
  comm.broadcast(table.grid.temperatures, from);
  comm.broadcast(table.grid.usable, from);
  comm.broadcast(table.first_nodes, from);
  comm.broadcast(table.nodes, from);
  comm.broadcast(table.guides, from);
}

/// Ranks, and the threads of each, take turns at making the items; all ranks get them all.
template <class Item, class Make>
std::vector<Item> make_together(int count, const Communicator& comm, const Make& make) {
  std::vector<Item> items(count);
  comm.share_failure([&] {
    on_host_threads(ceil_divide(count - comm.rank(), comm.size()), [&](int turn) {
      const int number = turn * comm.size() + comm.rank();
      items[number] = make(number);
    });
  });
  for (int number = 0; number < count; ++number) {
    broadcast(items[number], number % comm.size(), comm);
  }
  return items;
}

void warn_of_transparent(const std::vector<std::string>& files) {
  constexpr std::size_t most_named = 10;
  for (std::size_t k = 0; k < std::min(files.size(), most_named); ++k) {
    log::warn(fmt::format("{} {}: the gas is transparent in that channel", files[k],
                          std::filesystem::exists(files[k]) ? "has too few rows" : "is missing"));
  }
  if (files.size() > most_named) {
    log::warn(fmt::format("so are {} more tables", files.size() - most_named));
  }
}

}  // namespace

Optics load_optics(const Parameters& parameters, const Scene& scene, const Communicator& comm) {
  const Timed timed("tables");
  const Library library(parameters, scene);
  Optics optics;
  comm.on_root([&] { optics.continua = load_continua(parameters, scene); });
  comm.broadcast(optics.continua);
  optics.sources = make_together<SourceTable>(scene.channels(), comm,
                                              [&](int channel) { return library.source(channel); });
  std::vector<Table> tables =
      make_together<Table>(library.tables(), comm, [&](int k) { return library.table(k); });
  std::vector<std::string> transparent;
  std::vector<std::string> with_gaps;
  for (int k = 0; k < library.tables(); ++k) {
    if (tables[k].is_transparent()) {
      transparent.push_back(library.file_of(k));
    } else {
      if (tables[k].has_gaps()) with_gaps.push_back(library.file_of(k));
      optics.absorbers.push_back({library.channel_of(k), library.gas_of(k), std::move(tables[k])});
    }
  }
  if (comm.is_root()) warn_of_transparent(transparent);
  if (!with_gaps.empty()) {
    log::warn(
        fmt::format("{} table(s), such as {}, have a level with one temperature or a curve "
                    "with one row: the gas is transparent there",
                    with_gaps.size(), with_gaps.front()));
  }
  if (optics.absorbers.empty() && library.tables() > 0) {
    log::warn(fmt::format(
        "no gas has a table, so the results are those of air without {}: only the continua and the "
        "extinction absorb; check TBLBASE (tables.base) and the names of the gases",
        join(scene.gases)));
  }
  return optics;
}

ExpectedTables expect_tables(const Parameters& parameters, const Scene& scene,
                             const Communicator& comm) {
  const Library library(parameters, scene);
  if (!library.is_synthetic()) comm.on_root([&] { refuse_misnamed_tables(parameters, scene); });
  Index count = 0;
  double bytes = 0;
  double largest = 0;
  for (int k = comm.rank(); k < library.tables(); k += comm.size()) {
    const double file_bytes = library.file_bytes(k);
    count += library.is_synthetic() || file_bytes > 0 ? 1 : 0;
    bytes += library.expected_bytes(file_bytes);
    largest = std::max(largest, file_bytes);
  }
  return {static_cast<int>(comm.sum(count)),
          comm.sum(bytes) + static_cast<double>(scene.channels() * sizeof(SourceTable)),
          comm.max(largest)};
}

}  // namespace miniapp::radiance
