// This file must not compile. Each kernel makes one mistake, and mistakes.cmake expects the message
// after each "Refused:" exactly once, and no other error.

#include "miniapp/detail/sweep/contract.hpp"

namespace miniapp::sweep {

using Totals = std::array<double, 1>;

struct Sound {
  using Real = double;
  static constexpr int sums = 1;
  static constexpr std::array roles{Role::evolving};
  static constexpr std::array stages{Stage().reads(0, cross).writes(0)};
  static constexpr Tuning tuning{};
  /// Data may have the name of a hook.
  int row;
  int uses;
};
static_assert(keeps_contract<Sound>);

// Refused: cpu_depth is 1 to 32
struct DeepCpu : Sound {
  static constexpr Tuning tuning{.cpu_depth = 33};
};
template const bool keeps_contract<DeepCpu>;

// Refused: gpu_depth is 1 to 32
struct DeepGpu : Sound {
  static constexpr Tuning tuning{.gpu_depth = 33, .gpu_vectors = 2};
};
template const bool keeps_contract<DeepGpu>;

// Refused: cpu_columns is a positive multiple of 16
struct RaggedTiles : Sound {
  static constexpr Tuning tuning{.cpu_columns = 100};
};
template const bool keeps_contract<RaggedTiles>;

// Refused: cpu_rows is at least 1
struct NoRows : Sound {
  static constexpr Tuning tuning{.cpu_rows = 0};
};
template const bool keeps_contract<NoRows>;

// Refused: gpu_vectors gives a thread
struct OddVectors : Sound {
  static constexpr Tuning tuning{.gpu_vectors = 3};
};
template const bool keeps_contract<OddVectors>;

// Refused: gpu_warps is 1 to 32
struct ManyWarps : Sound {
  static constexpr Tuning tuning{.gpu_warps = 64};
};
template const bool keeps_contract<ManyWarps>;

// Refused: gpu_rows_ahead is 1 or 3
struct TwoRowsAhead : Sound {
  static constexpr Tuning tuning{.gpu_rows_ahead = 2};
};
template const bool keeps_contract<TwoRowsAhead>;

// Refused: which would count in the sums
struct SumsOverGhosts : Sound {
  static constexpr Tuning tuning{.gpu_sweeps_per_exchange = 4};
};
template const bool keeps_contract<SumsOverGhosts>;

// Refused: gpu_fixed_point_sums needs after_sweep
struct UncheckedScale : Sound {
  static constexpr Tuning tuning{.gpu_fixed_point_sums = true};
};
template const bool keeps_contract<UncheckedScale>;

// Refused: the halo fills a whole warp
struct HaloFillsWarp : Sound {
  static constexpr Tuning tuning{.gpu_depth = 32};
};
template const bool keeps_contract<HaloFillsWarp>;

// Refused: too wide for gpu_narrow_boundary
struct NarrowAndDeep : Sound {
  static constexpr Tuning tuning{.gpu_depth = 16, .gpu_narrow_boundary = true};
};
template const bool keeps_contract<NarrowAndDeep>;

// Refused: after_sweep needs at least one sum
struct StopWithoutSums : Sound {
  static constexpr int sums = 0;
  bool after_sweep(Index, const std::array<double, 0>&);
};
template const bool keeps_contract<StopWithoutSums>;

// Refused: the signature is bool after_sweep
struct WrongTotals : Sound {
  bool after_sweep(Index, const std::array<double, 2>&);
};
template const bool keeps_contract<WrongTotals>;

// Refused: misspelt after_sweep
struct MisspeltStop : Sound {
  bool after_sweeps(Index, const Totals&);
};
template const bool keeps_contract<MisspeltStop>;

// Refused: misspelt of_sweep
struct MisspeltConstants : Sound {
  double of_step(Index) const;
};
template const bool keeps_contract<MisspeltConstants>;

// Refused: disagree about after_sweep
struct ListedButAbsent : Sound {
  static constexpr std::array hooks{Hook::after_sweep};
  bool converged(Index, const Totals&);
};
template const bool keeps_contract<ListedButAbsent>;

// Refused: the signature is PlainValue of_sweep
struct ChangingConstants : Sound {
  double of_sweep(Index);
};
template const bool keeps_contract<ChangingConstants>;

// Refused: the signature is PlainValue row
struct ChangingRow : Sound {
  double row(int);
};
template const bool keeps_contract<ChangingRow>;

// Refused: the signature is bool uses
struct UsesNothing : Sound {
  bool uses() const;
};
template const bool keeps_contract<UsesNothing>;

// Refused: the signature is Tile trimmed
struct TrimsNothing : Sound {
  void trimmed(const Tile&) const;
};
template const bool keeps_contract<TrimsNothing>;

// Refused: the signature is void watch
struct WatchesFloats : Sound {
  void watch(Index, int, int, int, const float*) const;
};
template const bool keeps_contract<WatchesFloats>;

// Refused: of_sweep runs ahead of after_sweep
struct ConstantsAfterChanges : Sound {
  double of_sweep(Index) const;
  bool after_sweep(Index, const Totals&);
};
template const bool keeps_contract<ConstantsAfterChanges>;

// Refused: at most 12 fields
struct ManyFields : Sound {
  static constexpr std::array<Role, 13> roles{};
};
template const bool keeps_contract<ManyFields>;

// Refused: scratch fields come last
struct ScratchFirst : Sound {
  static constexpr std::array roles{Role::scratch, Role::evolving};
};
template const bool keeps_contract<ScratchFirst>;

// Refused: writes a constant field
struct WritesConstant : Sound {
  static constexpr std::array roles{Role::constant};
};
template const bool keeps_contract<WritesConstant>;

// Refused: a field that has no role
struct UnknownField : Sound {
  static constexpr std::array stages{Stage().writes(1)};
};
template const bool keeps_contract<UnknownField>;

// Refused: adds_to takes a number below sums
struct UnknownSum : Sound {
  static constexpr std::array stages{Stage().adds_to(1)};
};
template const bool keeps_contract<UnknownSum>;

// Refused: maximises takes a number
struct SumAsMaximum : Sound {
  static constexpr std::array stages{Stage().maximises(0)};
};
template const bool keeps_contract<SumAsMaximum>;

// Refused: the neighbours of an accumulator
struct SharedAccumulator : Sound {
  static constexpr std::array roles{Role::accumulator};
};
template const bool keeps_contract<SharedAccumulator>;

// Refused: dimensions is 2 or 3
struct Line : Sound {
  static constexpr int dimensions = 1;
};
template const bool keeps_contract<Line>;

// Refused: which needs dimensions = 3
struct LeavesItsPlane : Sound {
  static constexpr std::array stages{Stage().reads(0, faces).writes(0)};
};
template const bool keeps_contract<LeavesItsPlane>;

struct Sound3 : Sound {
  static constexpr int dimensions = 3;
  static constexpr std::array stages{Stage().reads(0, faces).writes(0)};
};
static_assert(keeps_contract<Sound3>);

// Refused: no stage writes an evolving field
struct NeverWritten : Sound3 {
  static constexpr std::array roles{Role::evolving, Role::evolving};
};
template const bool keeps_contract<NeverWritten>;

// Refused: are for 2-D kernels
struct RowsInSpace : Sound3 {
  double row(int) const;
};
template const bool keeps_contract<RowsInSpace>;

// Refused: gpu_rows is 1 to 16
struct TallPatch : Sound3 {
  static constexpr Tuning tuning{.gpu_rows = 17};
};
template const bool keeps_contract<TallPatch>;

// Refused: cpu_plane_cells is at least 1
struct NoPlane : Sound3 {
  static constexpr Tuning tuning{.cpu_plane_cells = 0};
};
template const bool keeps_contract<NoPlane>;

// Refused: the halo fills a whole thread block
struct HaloFillsBlock : Sound3 {
  static constexpr Tuning tuning{.gpu_depth = 4, .gpu_warps = 4};
};
template const bool keeps_contract<HaloFillsBlock>;

// Refused: more than 64 KiB of shared memory
struct SharesTooMuch : Sound3 {
  static constexpr std::array stages{Stage().reads(0, star3(4)).writes(0)};
};
template const bool keeps_contract<SharesTooMuch>;

}  // namespace miniapp::sweep
