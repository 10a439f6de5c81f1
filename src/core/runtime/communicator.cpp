#include "miniapp/detail/core/runtime/communicator.hpp"

#include <mpi.h>

#include <cstring>
#include <exception>
#include <limits>
#include <mutex>
#include <utility>

#include "miniapp/detail/core/runtime/error.hpp"
#include "miniapp/detail/core/runtime/timers.hpp"

namespace miniapp {
namespace {

MPI_Datatype opaque_type(std::size_t bytes) {
  MPI_Datatype type{};
  MPI_Type_contiguous(mpi_count(bytes), MPI_BYTE, &type);
  MPI_Type_commit(&type);
  return type;
}

struct Addition {
  MPI_Datatype type = MPI_DOUBLE;
  MPI_Op operation = MPI_SUM;
};

/// MPI's types and operations last as long as the process, so all runs share them.
class Additions {
public:
  static Addition of(const Summand& summand) {
    if (summand.is_double()) return {};
    const std::scoped_lock lock(mutex_);
    for (const auto& [known, addition] : registered_) {
      if (known.add == summand.add) return addition;
    }
    Addition addition{opaque_type(summand.bytes)};
    MPI_Op_create(add, /*commute=*/1, &addition.operation);
    registered_.emplace_back(summand, addition);
    return addition;
  }

private:
  // NOLINTNEXTLINE(readability-non-const-parameter): MPI sets the signature.
  static void add(void* terms, void* totals, int* count, MPI_Datatype* type) {
    const std::scoped_lock lock(mutex_);
    for (const auto& [summand, addition] : registered_) {
      if (addition.type == *type) summand.add(terms, totals, *count);
    }
  }

  static inline std::mutex mutex_;
  static inline std::vector<std::pair<Summand, Addition>> registered_;
};

template <class T>
void all_reduce(const Communicator& comm, std::span<T> values, MPI_Datatype type,
                MPI_Op operation) {
  ++traffic().allreduces;
  if (comm.size() == 1) return;
  const Timed timed("allreduce");
  MPI_Allreduce(MPI_IN_PLACE, values.data(), mpi_count(values.size()), type, operation,
                comm.handle());
}

}  // namespace

int mpi_count(std::size_t count) {
  if (count > std::numeric_limits<int>::max()) {
    throw RunError(fmt::format("a message of {} items is too long for MPI", count));
  }
  return static_cast<int>(count);
}

Communicator::Communicator(std::shared_ptr<MpiHandle> handle) : handle_(std::move(handle)) {
  // Until MPI starts a process is alone, and a lone rank's operations need no MPI.
  int has_started = 0;
  MPI_Initialized(&has_started);
  if (has_started == 0) return;
  MPI_Comm_rank(*handle_, &rank_);
  MPI_Comm_size(*handle_, &size_);
}

Communicator Communicator::world() { return Communicator(MPI_COMM_WORLD); }

Communicator Communicator::self() { return Communicator(MPI_COMM_SELF); }

Communicator Communicator::owning(MpiHandle handle) {
  return Communicator(std::shared_ptr<MpiHandle>(new MpiHandle(handle), [](MpiHandle* owned) {
    MPI_Comm comm = *owned;
    delete owned;
    int has_ended = 0;
    MPI_Finalized(&has_ended);
    // Freeing is collective, and a rank that is failing may be the only one here.
    if (has_ended == 0 && std::uncaught_exceptions() == 0) MPI_Comm_free(&comm);
  }));
}

Communicator Communicator::node() const {
  if (size_ == 1) return *this;
  MPI_Comm node{};
  MPI_Comm_split_type(handle(), MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &node);
  return owning(MpiHandle(node));
}

Communicator Communicator::split(int group) const {
  if (size_ == 1) return *this;
  MPI_Comm part{};
  MPI_Comm_split(handle(), group, rank_, &part);
  return owning(MpiHandle(part));
}

Communicator Communicator::duplicate() const {
  int has_started = 0;
  MPI_Initialized(&has_started);
  if (has_started == 0) throw RunError("MPI has not been started; call MPI_Init first");
  MPI_Comm copy{};
  MPI_Comm_dup(handle(), &copy);
  return owning(MpiHandle(copy));
}

void Communicator::barrier() const {
  if (size_ > 1) MPI_Barrier(handle());
}

void Communicator::sum(std::span<double> values) const {
  all_reduce(*this, values, MPI_DOUBLE, MPI_SUM);
}
void Communicator::min(std::span<double> values) const {
  all_reduce(*this, values, MPI_DOUBLE, MPI_MIN);
}
void Communicator::max(std::span<double> values) const {
  all_reduce(*this, values, MPI_DOUBLE, MPI_MAX);
}

void Communicator::sum(std::span<ReproducibleSum> values) const {
  const auto [type, operation] =
      size_ > 1 ? Additions::of(Summand::of<ReproducibleSum>()) : Addition{};
  all_reduce(*this, values, type, operation);
}

void Communicator::sum_untimed(void* items, std::size_t count, const Summand& summand) const {
  const auto [type, operation] = Additions::of(summand);
  MPI_Allreduce(MPI_IN_PLACE, items, mpi_count(count), type, operation, handle());
}

double Communicator::sum(double value) const {
  sum(std::span(&value, 1));
  return value;
}

Index Communicator::sum(Index value) const {
  all_reduce(*this, std::span(&value, 1), MPI_INT64_T, MPI_SUM);
  return value;
}

double Communicator::min(double value) const {
  min(std::span(&value, 1));
  return value;
}

double Communicator::max(double value) const {
  max(std::span(&value, 1));
  return value;
}

bool Communicator::any(bool condition) const { return sum(Index{condition ? 1 : 0}) > 0; }

void Communicator::broadcast_bytes(std::span<std::byte> bytes, int from) const {
  if (size_ == 1) return;
  constexpr std::size_t longest_message = std::size_t{1} << 30;
  for (std::size_t done = 0; done < bytes.size(); done += longest_message) {
    const std::size_t count = std::min(longest_message, bytes.size() - done);
    MPI_Bcast(&bytes[done], mpi_count(count), MPI_BYTE, from, handle());
  }
}

std::vector<int> Communicator::gather_counts(std::size_t count) const {
  std::vector<int> counts(size_);
  counts[rank_] = mpi_count(count);
  if (size_ > 1) MPI_Allgather(MPI_IN_PLACE, 1, MPI_INT, counts.data(), 1, MPI_INT, handle());
  return counts;
}

void Communicator::gather_items(const void* mine, void* joined, const std::vector<int>& counts,
                                std::size_t item_bytes) const {
  if (size_ == 1) {
    if (counts[0] > 0) std::memcpy(joined, mine, counts[0] * item_bytes);
    return;
  }
  std::vector<int> starts;
  std::size_t total = 0;
  for (const int count : counts) {
    starts.push_back(mpi_count(total));
    total += count;
  }
  MPI_Datatype item = opaque_type(item_bytes);
  MPI_Gatherv(mine, counts[rank_], item, joined, counts.data(), starts.data(), item, 0, handle());
  MPI_Type_free(&item);
}

void Communicator::share_failure(const std::function<void()>& work) const {
  int first_failed = size_;
  ExitStatus status = ExitStatus::done;
  std::string message;
  try {
    work();
  } catch (const std::exception& error) {
    first_failed = rank_;
    status = status_of(error);
    message = error.what();
  }
  if (size_ > 1) MPI_Allreduce(MPI_IN_PLACE, &first_failed, 1, MPI_INT, MPI_MIN, handle());
  if (first_failed == size_) return;
  broadcast_value(status, first_failed);
  broadcast(message, first_failed);
  // Bad input is at fault whichever rank came across it.
  const bool name_rank = first_failed != 0 && status != ExitStatus::bad_input;
  throw Error(status, name_rank ? fmt::format("rank {}: {}", first_failed, message) : message);
}

void Communicator::on_root(const std::function<void()>& work) const {
  share_failure([&] {
    if (is_root()) work();
  });
}

}  // namespace miniapp
