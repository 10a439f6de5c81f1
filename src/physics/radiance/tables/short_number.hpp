#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>

namespace miniapp::radiance {

/// Reads a number such as 0.0126515 or 7.88108e+23, of which tables have tens of millions, and
/// returns where it ends. Its digits and its power of ten are both exact as doubles, so that one
/// operation gives the nearest double (Clinger, 1990). For any other text it returns null.
inline const char* read_short_number(const char* next, const char* end, double& value) {
  static constexpr auto powers_of_ten = [] {
    std::array<double, 23> powers{1};
    for (std::size_t k = 1; k < powers.size(); ++k) powers[k] = 10 * powers[k - 1];
    return powers;
  }();
  const auto append_digits = [&](std::uint64_t& number) {
    const char* first = next;
    for (unsigned digit = 0; next != end && (digit = *next - unsigned{'0'}) < 10; ++next) {
      number = 10 * number + digit;
    }
    return next - first;
  };
  const auto take = [&](char letter) {
    const bool is_there = next != end && *next == letter;
    if (is_there) ++next;
    return is_there;
  };

  std::uint64_t digits = 0;
  const auto whole = append_digits(digits);
  const auto decimals = take('.') ? append_digits(digits) : 0;
  if (whole == 0 || whole + decimals > 15) return nullptr;
  auto power = -decimals;
  if (take('e')) {
    const int sign = take('+') || !take('-') ? 1 : -1;
    std::uint64_t exponent = 0;
    const auto length = append_digits(exponent);
    if (length == 0 || length > 3) return nullptr;
    power += sign * static_cast<std::ptrdiff_t>(exponent);
  }
  if (std::abs(power) >= std::ssize(powers_of_ten)) return nullptr;
  const auto exact = static_cast<double>(static_cast<std::int64_t>(digits));
  value = power < 0 ? exact / powers_of_ten[-power] : exact * powers_of_ten[power];
  return next;
}

}  // namespace miniapp::radiance
