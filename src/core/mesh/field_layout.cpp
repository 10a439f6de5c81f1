#include "miniapp/detail/core/mesh/field_layout.hpp"

#include <cstdint>

#include "miniapp/detail/core/runtime/run_context.hpp"

namespace miniapp {

Index FieldLayout::bytes_to_skip(const void* allocation) {
  // Five has no factor in common with the 32 lines of a page, so 32 fields in a row all differ.
  const std::uintptr_t offset = this_run().field_offset += 5 * alignment_bytes;
  return static_cast<Index>((offset - reinterpret_cast<std::uintptr_t>(allocation)) %
                            aliasing_bytes);
}

}  // namespace miniapp
