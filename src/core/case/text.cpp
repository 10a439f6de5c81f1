#include "miniapp/detail/core/case/text.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstring>
#include <fstream>
#include <numeric>

#include "miniapp/detail/core/case/files_read.hpp"
#include "miniapp/detail/core/case/hash.hpp"
#include "miniapp/detail/core/runtime/communicator.hpp"

namespace miniapp {
namespace {

/// A run of UTF-8 characters of one length, and what stands for each of them in ASCII.
struct Lookalike {
  std::string_view first;
  std::string_view last;
  std::string_view plain;
};

constexpr auto lookalikes = std::to_array<Lookalike>({
    {"\u00A0", "\u00A0", " "},   // no-break space
    {"\u00AD", "\u00AD", ""},    // soft hyphen
    {"\u2000", "\u200A", " "},   // en quad to hair space
    {"\u200B", "\u200F", ""},    // zero-width space to right-to-left mark
    {"\u2010", "\u2015", "-"},   // hyphen to horizontal bar
    {"\u2018", "\u201B", "'"},   // single quotation marks
    {"\u201C", "\u201F", "\""},  // double quotation marks
    {"\u202F", "\u202F", " "},   // narrow no-break space
    {"\u2060", "\u2060", ""},    // word joiner
    {"\u2212", "\u2212", "-"},   // minus sign
    {"\u3000", "\u3000", " "},   // ideographic space
    {"\uFEFF", "\uFEFF", ""},    // byte-order mark, inside files that were joined
});

const Lookalike* lookalike_at_start(std::string_view text) {
  if (static_cast<unsigned char>(text.front()) < 0x80) return nullptr;
  for (const Lookalike& run : lookalikes) {
    const std::string_view character = text.substr(0, run.first.size());
    if (character >= run.first && character <= run.last) return &run;
  }
  return nullptr;
}

template <class Number>
std::optional<Number> parse_whole_word(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  Number value{};
  const char* end = word.data() + word.size();
  const auto [stop, error] = std::from_chars(word.data(), end, value);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

[[noreturn]] void refuse_number(std::string_view word, std::string_view name,
                                std::string_view expected, const Origin& origin) {
  const bool has_comma = word.find(',') != std::string_view::npos;
  throw InputError(
      origin,
      fmt::format("{} must be {}, not '{:.60}'{}", name, expected, word,
                  has_comma ? " (no decimal comma or thousands separator: write 1234.5)" : ""));
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t k = 1; k <= b.size(); ++k) {
      const std::size_t replaced = diagonal + (letter == b[k - 1] ? 0 : 1);
      diagonal = row[k];
      row[k] = std::min({replaced, row[k] + 1, row[k - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

/// Each block is cleared, read, summed and shown to `inspect` while it is still in the cache.
template <class Inspect>
static std::string read_blocks(const std::filesystem::path& path, std::size_t limit,
                               const Inspect& inspect) {
  const Origin origin{path.string()};
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw InputError(origin, fmt::format("cannot be read: {}", error.message()));
  if (size > limit) {
    throw InputError(origin, fmt::format("is larger than the limit of {} for such a file",
                                         format_bytes(static_cast<double>(limit))));
  }
  std::string bytes;
  bytes.reserve(size);
  std::ifstream file(path, std::ios::binary);
  constexpr std::size_t block = std::size_t{1} << 18;
  std::uint64_t checksum = 0;
  for (std::size_t start = 0; file && start < size; start += block) {
    const std::size_t count = std::min<std::size_t>(block, size - start);
    bytes.resize(start + count);
    file.read(&bytes[start], static_cast<std::streamsize>(count));
    checksum += checksum_of_bytes({&bytes[start], count}, start);
    if (file) inspect(std::string_view(&bytes[start], count));
  }
  if (!file) throw InputError(origin, fmt::format("cannot be read: {}", std::strerror(errno)));
  note_file_read({path, checksum});
  return bytes;
}

std::string read_bytes(const std::filesystem::path& path, std::size_t limit) {
  return read_blocks(path, limit, [](std::string_view /*block*/) {});
}

std::string read_text(const std::filesystem::path& path, std::size_t limit) {
  std::string text = read_blocks(path, limit, [&](std::string_view block) {
    if (block.find('\0') == std::string_view::npos) return;
    throw InputError({path.string()}, "is binary or UTF-16; save it as UTF-8 text");
  });
  text.erase(0, text.size() - without_byte_order_mark(text).size());
  return text;
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

std::string plain_punctuation(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  while (!text.empty()) {
    const Lookalike* found = lookalike_at_start(text);
    plain += found != nullptr ? found->plain : text.substr(0, 1);
    text.remove_prefix(found != nullptr ? found->first.size() : 1);
  }
  return plain;
}

std::string read_text(const Communicator& comm, const std::filesystem::path& path,
                      std::size_t limit) {
  std::string text;
  comm.on_root([&] { text = read_text(path, limit); });
  comm.broadcast(text);
  return text;
}

std::string_view take_first_line(std::string_view& text) {
  const std::string_view line(text.begin(), std::find_if(text.begin(), text.end(), [](char c) {
                                return c == '\n' || c == '\r';
                              }));
  text.remove_prefix(line.size());
  if (text.starts_with('\r')) text.remove_prefix(1);
  if (text.starts_with('\n')) text.remove_prefix(1);
  return line;
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) lines.push_back(take_first_line(text));
  return lines;
}

std::vector<std::string_view> split_words(std::string_view line, std::string_view blanks) {
  std::vector<std::string_view> words;
  std::size_t start = line.find_first_not_of(blanks);
  while (start != std::string_view::npos) {
    const std::size_t end = line.find_first_of(blanks, start);
    words.push_back(line.substr(start, end - start));
    start = line.find_first_not_of(blanks, end);
  }
  return words;
}

std::string_view trimmed(std::string_view text, std::string_view blanks) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::optional<double> parse_real(std::string_view word) {
  if (const auto value = parse_whole_word<double>(word)) return value;
  std::string c_spelling = lower_case(plain_punctuation(word));
  std::replace(c_spelling.begin(), c_spelling.end(), 'd', 'e');
  return parse_whole_word<double>(c_spelling);
}

std::optional<Index> parse_integer(std::string_view word) {
  if (const auto value = parse_whole_word<Index>(word)) return value;
  const std::optional<double> real = parse_real(word);
  constexpr double largest_exact = 0x1p53;
  if (!real || std::floor(*real) != *real || std::abs(*real) > largest_exact) return std::nullopt;
  return static_cast<Index>(*real);
}

double require_real(std::string_view word, std::string_view name, const Origin& origin) {
  const std::optional<double> value = parse_real(word);
  if (!value || !std::isfinite(*value)) refuse_number(word, name, "a finite number", origin);
  return *value;
}

Index require_integer(std::string_view word, std::string_view name, const Origin& origin) {
  const std::optional<Index> value = parse_integer(word);
  if (!value) refuse_number(word, name, "a whole number", origin);
  return *value;
}

std::string nearest(std::string_view word, const std::vector<std::string>& candidates) {
  constexpr std::size_t longest_compared = 100;
  const std::string typed = lower_case(word.substr(0, longest_compared));
  const auto best =
      std::min_element(candidates.begin(), candidates.end(), [&](const auto& a, const auto& b) {
        return edit_distance(typed, lower_case(a)) < edit_distance(typed, lower_case(b));
      });
  return best == candidates.end() ? "" : *best;
}

std::string join(const std::vector<std::string>& words, std::string_view separator) {
  std::string joined;
  for (const std::string& word : words) {
    if (&word != &words.front()) joined += separator;
    joined += word;
  }
  return joined;
}

std::string format_bytes(double bytes) {
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.1f} {}", bytes, units[unit]);
}

}  // namespace miniapp
