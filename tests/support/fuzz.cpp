#include "support/fuzz.hpp"

#include <cstdint>

#include "miniapp/detail/core/runtime/error.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    miniapp::test::parse(std::string(data, data + size));
  } catch (const miniapp::InputError&) {
    return 0;  // A refusal is a right answer.
  }
  return 0;
}
