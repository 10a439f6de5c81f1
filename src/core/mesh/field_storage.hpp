#pragma once

#include <any>
#include <string>

#include "miniapp/detail/core/mesh/field_pool.hpp"
#include "miniapp/detail/core/runtime/backend.hpp"
#include "miniapp/detail/core/runtime/host_memory.hpp"

namespace miniapp {

/// Returns uninitialised memory for a field, which the run's pool supplies if it can.
template <class T>
Kokkos::View<T*, MemorySpace> field_storage(const std::string& name, std::size_t elements) {
  using Storage = Kokkos::View<T*, MemorySpace>;
  FieldPool* pool = active_field_pool();
  if (pool != nullptr && !pool->spare.empty()) {
    const auto* next = std::any_cast<Storage>(&pool->spare.front());
    if (next != nullptr && next->size() == elements && next->label() == name) {
      pool->taken.splice(pool->taken.end(), pool->spare, pool->spare.begin());
      return *next;
    }
    pool->spare.clear();
  }
  const Storage storage(Kokkos::view_alloc(Kokkos::WithoutInitializing, name), elements);
  if (!on_gpu) prefer_huge_pages(storage.data(), elements * sizeof(T));
  if (pool != nullptr) pool->taken.emplace_back(storage);
  return storage;
}

}  // namespace miniapp
