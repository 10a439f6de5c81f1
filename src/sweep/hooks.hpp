#pragma once

// Finds the optional members of a kernel, and those that were meant to be one.

#include <array>
#include <concepts>
#include <type_traits>

#include "miniapp/detail/sweep/schedule.hpp"
#include "miniapp/detail/sweep/tile.hpp"

namespace miniapp::sweep {

/// The results of one sweep: its sums, and then its maxima.
template <class Kernel>
using SumsOf = std::array<double, Traits<Kernel>::reductions>;

// clang-format off
template <class Kernel>
concept CanStop = requires(Kernel kernel, SumsOf<Kernel> sums) {
  { kernel.after_sweep(Index{}, sums) } -> std::convertible_to<bool>;
};
template <class Kernel>
concept StopsWithoutChanging = requires(const Kernel kernel, SumsOf<Kernel> sums) {
  kernel.after_sweep(Index{}, sums);
};
template <class Kernel>
concept CanSpareAccumulators = requires(const Kernel kernel) {
  { kernel.uses(0) } -> std::convertible_to<bool>;
};
template <class Kernel>
concept CanTrimTiles = requires(const Kernel kernel) {
  { kernel.trimmed(Tile{}) } -> std::convertible_to<Tile>;
};
template <class Result>
concept PlainValue = std::is_trivially_copyable_v<std::remove_cvref_t<Result>> &&
                     std::is_default_constructible_v<std::remove_cvref_t<Result>>;
template <class Kernel>
concept HasSweepConstants = requires(const Kernel kernel) {
  { kernel.of_sweep(Index{}) } -> PlainValue;
};
template <class Kernel>
concept HasRowConstants = requires(const Kernel kernel) {
  { kernel.row(0) } -> PlainValue;
};
template <class Kernel>
concept CanWatch = requires(const Kernel kernel, const typename Kernel::Real* row) {
  kernel.watch(Index{}, 0, 0, 0, row);
};

template <class Pointer>
concept FunctionPointer = std::is_member_function_pointer_v<Pointer> ||
                          std::is_function_v<std::remove_pointer_t<Pointer>>;

// These hold for a function of the name, whatever its signature.
template <class Kernel>
concept NamesAfterSweep = FunctionPointer<decltype(&Kernel::after_sweep)>;
template <class Kernel>
concept NamesOfSweep = FunctionPointer<decltype(&Kernel::of_sweep)>;
template <class Kernel>
concept NamesUses = FunctionPointer<decltype(&Kernel::uses)>;
template <class Kernel>
concept NamesTrimmed = FunctionPointer<decltype(&Kernel::trimmed)>;
template <class Kernel>
concept NamesWatch = FunctionPointer<decltype(&Kernel::watch)>;
/// A helper of a kernel may well be called `row`, so only one that takes a number counts.
template <class Kernel>
concept NamesRow = requires(Kernel kernel) { kernel.row(0); };

template <class Kernel>
concept ListsHooks = requires { Kernel::hooks.begin(); };

// C++ cannot list the members of a class, so likely slips are tried by name.
#define MINIAPP_HAS(name) FunctionPointer<decltype(&Kernel::name)>
template <class Kernel>
concept MisspellsAfterSweep =
    MINIAPP_HAS(after_sweeps) || MINIAPP_HAS(aftersweep) || MINIAPP_HAS(afterSweep) ||
    MINIAPP_HAS(AfterSweep) || MINIAPP_HAS(After_sweep) || MINIAPP_HAS(after_Sweep) ||
    MINIAPP_HAS(after_swep) || MINIAPP_HAS(after_sweeep) || MINIAPP_HAS(after_swee) ||
    MINIAPP_HAS(after_seep) || MINIAPP_HAS(after_weep) || MINIAPP_HAS(after_swepe) ||
    MINIAPP_HAS(after_sewep) || MINIAPP_HAS(after_sweap) || MINIAPP_HAS(afer_sweep) ||
    MINIAPP_HAS(aftr_sweep) || MINIAPP_HAS(afte_sweep) || MINIAPP_HAS(ater_sweep) ||
    MINIAPP_HAS(atfer_sweep) || MINIAPP_HAS(afetr_sweep) || MINIAPP_HAS(aftre_sweep) ||
    MINIAPP_HAS(after_step) || MINIAPP_HAS(after_pass) || MINIAPP_HAS(post_sweep) ||
    MINIAPP_HAS(on_sweep) || MINIAPP_HAS(end_sweep);
template <class Kernel>
concept MisspellsOfSweep = MINIAPP_HAS(of_sweeps) || MINIAPP_HAS(ofsweep) || MINIAPP_HAS(ofSweep) ||
    MINIAPP_HAS(of_swep) || MINIAPP_HAS(of_step) || MINIAPP_HAS(for_sweep);
#undef MINIAPP_HAS
// clang-format on

/// Whether `hooks`, if the kernel has that list, agrees with the hook's presence.
template <class Kernel>
constexpr bool is_as_listed([[maybe_unused]] Hook hook, [[maybe_unused]] bool is_present) {
  if constexpr (ListsHooks<Kernel>) {
    return is_present == (std::count(Kernel::hooks.begin(), Kernel::hooks.end(), hook) > 0);
  } else {
    return true;
  }
}

}  // namespace miniapp::sweep
