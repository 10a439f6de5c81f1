#pragma once

// Checksums that are sums of a hash of each word with its position, so that the words may be
// added in any order. They detect accidents, not forgeries. Checkpoints hold them, so that they
// must never change.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace miniapp {

/// The output function of SplitMix64. It is one-to-one, so one changed value always shows.
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

template <class Word>
std::uint64_t sum_of_words(const void* first, std::uint64_t position, std::size_t count) {
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15U;
  std::uint64_t sum = 0;
  for (std::size_t k = 0; k < count; ++k) {
    Word word{};
    std::memcpy(&word, static_cast<const std::byte*>(first) + k * sizeof(Word), sizeof(Word));
    sum += scramble(word + (position + k + 1) * golden_ratio);
  }
  return sum;
}

/// Of a file's bytes from `offset` on, which is a multiple of 8. The checksums of a file's
/// pieces add up to that of the whole.
inline std::uint64_t checksum_of_bytes(std::string_view bytes, std::uint64_t offset = 0) {
  const std::size_t words = bytes.size() / sizeof(std::uint64_t);
  const std::size_t tail = words * sizeof(std::uint64_t);
  // The last bytes are numbered far from any word, so that a byte cannot pass for a word.
  const std::uint64_t tail_position = (std::uint64_t{1} << 63U) + offset + tail;
  return sum_of_words<std::uint64_t>(bytes.data(), offset / sizeof(std::uint64_t), words) +
         sum_of_words<std::uint8_t>(bytes.data() + tail, tail_position, bytes.size() - tail);
}

}  // namespace miniapp
