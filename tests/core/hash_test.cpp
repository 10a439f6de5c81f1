#include "miniapp/detail/core/case/hash.hpp"

#include <gtest/gtest.h>

#include <set>
#include <string>

namespace miniapp {
namespace {

TEST(Hash, EveryByteCountsAndSoDoesTheLength) {
  std::set<std::uint64_t> seen;
  for (std::size_t length = 0; length < 40; ++length) {
    EXPECT_TRUE(seen.insert(checksum_of_bytes(std::string(length, '\0'))).second);
    for (std::size_t changed = 0; changed < length; ++changed) {
      std::string bytes(length, '\0');
      bytes[changed] = 1;
      EXPECT_TRUE(seen.insert(checksum_of_bytes(bytes)).second) << length << " " << changed;
    }
  }
}

TEST(Hash, PiecesAddUpToTheWhole) {
  const std::string_view text = "a file of twenty-nine letters";
  EXPECT_EQ(checksum_of_bytes(text.substr(0, 16)) + checksum_of_bytes(text.substr(16), 16),
            checksum_of_bytes(text));
}

}  // namespace
}  // namespace miniapp
