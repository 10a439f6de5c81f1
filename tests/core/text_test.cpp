#include "miniapp/detail/core/case/text.hpp"

#include <gmock/gmock.h>

#include <random>

namespace miniapp {
namespace {

using testing::ElementsAre;

TEST(Text, ReadsTheUsualSpellingsOfNumbers) {
  for (const char* word : {"50", "+50", "50.", "050.0", "5e1", ".5E+2", "5.0D1", "500d-1"}) {
    EXPECT_EQ(parse_real(word), 50.0) << word;
    EXPECT_EQ(parse_integer(word), 50) << word;
  }
}

TEST(Text, RefusesWhatIsNoNumber) {
  for (const char* word : {"", "1,5", "1 000", "1.2.3", "+-1", "5m", "e5", "1e999"}) {
    EXPECT_FALSE(parse_real(word)) << word;
  }
  EXPECT_FALSE(parse_integer("1.5"));
  EXPECT_FALSE(parse_integer("1e30"));
}

TEST(Text, ReadsBackEveryPrintedDouble) {
  std::mt19937_64 random(3);
  for (int trial = 0; trial < 2000; ++trial) {
    const auto value = std::bit_cast<double>(random());
    if (!std::isnormal(value)) continue;
    EXPECT_EQ(parse_real(fmt::format("{}", value)), value);
  }
}

TEST(Text, ReadsTypographicMinusSigns) {
  EXPECT_EQ(parse_real("\u22122.5e\u22121"), -0.25);
  EXPECT_EQ(parse_integer("\u20137"), -7);
  EXPECT_FALSE(parse_real("1\u202F000"));
}

TEST(Text, MakesPunctuationPlainAndKeepsLetters) {
  EXPECT_EQ(
      plain_punctuation("\u00A0\u2013key\u200B\u2009\u201CK\u014Dchi\u201D \u2018\u00E0\u2019"),
      " -key \"K\u014Dchi\" '\u00E0'");
  EXPECT_EQ(plain_punctuation("cut \xE2\x80"), "cut \xE2\x80");
  EXPECT_EQ(trimmed("\t a b "), "a b");
  EXPECT_EQ(trimmed("  "), "");
}

TEST(Text, SplitsAtAnyLineEnding) {
  EXPECT_THAT(split_lines("a\r\nb\rc\n\nd"), ElementsAre("a", "b", "c", "", "d"));
  EXPECT_THAT(split_words("\t a  b\t"), ElementsAre("a", "b"));
}

}  // namespace
}  // namespace miniapp
