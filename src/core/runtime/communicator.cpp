#include "miniapp/detail/core/runtime/communicator.hpp"

#include <cstring>
#include <exception>
#include <limits>
#include <map>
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

Addition addition_of(const Summand& summand) {
  if (summand.is_double()) return {};
  static std::map<MPI_User_function*, Addition> registered;
  const auto [entry, is_new] = registered.try_emplace(summand.add);
  if (is_new) {
    entry->second.type = opaque_type(summand.bytes);
    MPI_Op_create(summand.add, /*commute=*/1, &entry->second.operation);
  }
  return entry->second;
}

}  // namespace

int mpi_count(std::size_t count) {
  if (count > std::numeric_limits<int>::max()) {
    throw RunError(fmt::format("a message of {} items is too long for MPI", count));
  }
  return static_cast<int>(count);
}

Communicator::Communicator(std::shared_ptr<MPI_Comm> handle) : handle_(std::move(handle)) {
  // Until MPI starts a process is alone, and a lone rank's operations need no MPI.
  int has_started = 0;
  MPI_Initialized(&has_started);
  if (has_started == 0) return;
  MPI_Comm_rank(*handle_, &rank_);
  MPI_Comm_size(*handle_, &size_);
}

Communicator Communicator::world() {
  return Communicator(std::make_shared<MPI_Comm>(MPI_COMM_WORLD));
}

Communicator Communicator::self() {
  return Communicator(std::make_shared<MPI_Comm>(MPI_COMM_SELF));
}

Communicator Communicator::node() const {
  if (size_ == 1) return *this;
  const std::shared_ptr<MPI_Comm> node(new MPI_Comm{}, [](MPI_Comm* owned) {
    // Freeing is collective, and a rank that is failing may be the only one here.
    if (std::uncaught_exceptions() == 0) MPI_Comm_free(owned);
    delete owned;
  });
  MPI_Comm_split_type(handle(), MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, node.get());
  return Communicator(node);
}

void Communicator::barrier() const {
  if (size_ > 1) MPI_Barrier(handle());
}

template <class T>
void Communicator::all_reduce(std::span<T> values, MPI_Datatype type, MPI_Op operation) const {
  ++traffic().allreduces;
  if (size_ == 1) return;
  const Timed timed("allreduce");
  MPI_Allreduce(MPI_IN_PLACE, values.data(), mpi_count(values.size()), type, operation, handle());
}

void Communicator::sum(std::span<double> values) const { all_reduce(values, MPI_DOUBLE, MPI_SUM); }
void Communicator::min(std::span<double> values) const { all_reduce(values, MPI_DOUBLE, MPI_MIN); }
void Communicator::max(std::span<double> values) const { all_reduce(values, MPI_DOUBLE, MPI_MAX); }

void Communicator::sum(std::span<ReproducibleSum> values) const {
  const auto [type, operation] =
      size_ > 1 ? addition_of(Summand::of<ReproducibleSum>()) : Addition{};
  all_reduce(values, type, operation);
}

void Communicator::sum_untimed(void* items, std::size_t count, const Summand& summand) const {
  const auto [type, operation] = addition_of(summand);
  MPI_Allreduce(MPI_IN_PLACE, items, mpi_count(count), type, operation, handle());
}

double Communicator::sum(double value) const {
  sum(std::span(&value, 1));
  return value;
}

Index Communicator::sum(Index value) const {
  all_reduce(std::span(&value, 1), MPI_INT64_T, MPI_SUM);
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
