#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "miniapp/detail/core/mesh/box.hpp"
#include "miniapp/detail/core/runtime/error.hpp"

namespace miniapp {

class Communicator;

/// The size limit for files that people type, such as cases and decks.
inline constexpr std::size_t typed_file_limit = std::size_t{1} << 20;

/// A whole file. A larger one is an InputError.
std::string read_bytes(const std::filesystem::path& path, std::size_t limit);
/// A whole UTF-8 file without its byte-order mark. A larger or a binary file is an InputError.
std::string read_text(const std::filesystem::path& path, std::size_t limit = typed_file_limit);
/// Every rank gets the text, but only the root opens the file.
std::string read_text(const Communicator& comm, const std::filesystem::path& path,
                      std::size_t limit = typed_file_limit);

std::string_view without_byte_order_mark(std::string_view text);
/// Text as it would have been typed, had no word processor or web page come between: their spaces,
/// dashes, minus signs and quotation marks become ASCII's, and their invisible marks are dropped.
std::string plain_punctuation(std::string_view text);
/// Lines end in LF, CRLF or CR. Line n of the file is element n − 1.
std::vector<std::string_view> split_lines(std::string_view text);
/// Removes the first line from the text, and returns it without its end.
std::string_view take_first_line(std::string_view& text);
std::vector<std::string_view> split_words(std::string_view line, std::string_view blanks = " \t");
std::string_view trimmed(std::string_view text, std::string_view blanks = " \t");
std::string lower_case(std::string_view text);

/// A number as C or Fortran spells it (5, +5., .5, 1e-15, 1.0D+2, nan, inf), in any locale.
/// Its minus signs may be typographic.
std::optional<double> parse_real(std::string_view word);
/// It also takes whole numbers spelt as reals, such as 1e4.
std::optional<Index> parse_integer(std::string_view word);

/// A finite number, or an InputError that says what is wrong with `word` as a value of `name`.
double require_real(std::string_view word, std::string_view name, const Origin& origin);
Index require_integer(std::string_view word, std::string_view name, const Origin& origin);

/// The candidate that the fewest typing mistakes turn into `word`.
std::string nearest(std::string_view word, const std::vector<std::string>& candidates);
std::string join(const std::vector<std::string>& words, std::string_view separator = ", ");
/// Returns a text such as "1.5 GiB".
std::string format_bytes(double bytes);

}  // namespace miniapp
