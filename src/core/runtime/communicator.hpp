#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <numeric>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "miniapp/detail/core/mesh/box.hpp"
#include "miniapp/detail/core/mesh/reproducible_sum.hpp"
#include "miniapp/detail/core/runtime/mpi_handle.hpp"

namespace miniapp {

/// A type that can be summed over ranks, for code that knows its items only as bytes.
struct Summand {
  template <class T>
  static Summand of() {
    if constexpr (std::is_same_v<T, double>) return {sizeof(T), nullptr};
    return {sizeof(T), [](const void* terms, void* totals, int count) {
              for (int k = 0; k < count; ++k) {
                static_cast<T*>(totals)[k] += static_cast<const T*>(terms)[k];
              }
            }};
  }

  [[nodiscard]] bool is_double() const { return add == nullptr; }

  std::size_t bytes;
  void (*add)(const void* terms, void* totals, int count);
};

/// A group of ranks. Every operation is collective: all ranks of the group must call it.
class Communicator {
public:
  /// Borrows an MPI_Comm, which must outlive it.
  template <NativeMpiHandle MpiComm>
  explicit Communicator(MpiComm comm) : Communicator(std::make_shared<MpiHandle>(comm)) {}

  static Communicator world();
  /// This rank alone.
  static Communicator self();
  /// The ranks that share this rank's memory.
  [[nodiscard]] Communicator node() const;
  /// The ranks that give the same number, which must not be negative, in their present order.
  [[nodiscard]] Communicator split(int group) const;
  /// The same ranks, with messages that never match this one's. MPI must have started.
  [[nodiscard]] Communicator duplicate() const;

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool is_root() const { return rank_ == 0; }
  /// It converts to MPI_Comm, in a file that includes <mpi.h>.
  [[nodiscard]] MpiHandle handle() const { return *handle_; }

  void barrier() const;
  [[nodiscard]] bool any(bool condition) const;

  /// Element by element and in place, on every rank.
  void sum(std::span<double> values) const;
  void sum(std::span<ReproducibleSum> values) const;
  void min(std::span<double> values) const;
  void max(std::span<double> values) const;

  /// For a caller that does its own timing and counting.
  void sum_untimed(void* items, std::size_t count, const Summand& summand) const;

  [[nodiscard]] double sum(double value) const;
  [[nodiscard]] Index sum(Index value) const;
  [[nodiscard]] double min(double value) const;
  [[nodiscard]] double max(double value) const;

  void broadcast_bytes(std::span<std::byte> bytes, int from = 0) const;

  template <class Plain>
  void broadcast_value(Plain& value, int from = 0) const {
    broadcast_bytes(std::as_writable_bytes(std::span(&value, 1)), from);
  }

  /// A string, or a vector of plain values; the receivers' are resized.
  template <class Sequence>
  void broadcast(Sequence& values, int from = 0) const {
    std::size_t count = values.size();
    broadcast_value(count, from);
    values.resize(count);
    broadcast_bytes(std::as_writable_bytes(std::span(values)), from);
  }

  /// All ranks' values, joined in rank order, on the root; empty elsewhere.
  template <class Sequence>
  [[nodiscard]] Sequence gather(const Sequence& values) const {
    const std::vector<int> counts = gather_counts(values.size());
    Sequence joined;
    if (is_root()) joined.resize(std::reduce(counts.begin(), counts.end(), std::size_t{0}));
    gather_items(values.data(), joined.data(), counts, sizeof(typename Sequence::value_type));
    return joined;
  }

  template <class Sequence>
  [[nodiscard]] Sequence all_gather(const Sequence& values) const {
    Sequence joined = gather(values);
    broadcast(joined);
    return joined;
  }

  /// Runs work that does not communicate. If it throws on any rank, every rank throws the
  /// error of the lowest such rank.
  void share_failure(const std::function<void()>& work) const;
  /// The same, for work that only the root does.
  void on_root(const std::function<void()>& work) const;

private:
  explicit Communicator(std::shared_ptr<MpiHandle> handle);

  /// Frees the communicator along with its last copy.
  static Communicator owning(MpiHandle handle);

  [[nodiscard]] std::vector<int> gather_counts(std::size_t count) const;
  void gather_items(const void* mine, void* joined, const std::vector<int>& counts,
                    std::size_t item_bytes) const;

  std::shared_ptr<MpiHandle> handle_;
  int rank_ = 0;
  int size_ = 1;
};

/// A count as MPI takes it; throws if it does not fit.
int mpi_count(std::size_t count);

}  // namespace miniapp
