#include "radiance/tables/table.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "miniapp/detail/core/runtime/error.hpp"
#include "radiance/scene/synthetic.hpp"

namespace miniapp::radiance {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

/// Three more curves, without which a table would count as transparent.
const std::string other_curves = "1 300 1 .1\n1 300 2 .2\n9 200 1 .1\n9 200 2 .2\n9 300 1 .1\n";

std::vector<std::pair<float, float>> first_curve(const std::string& rows) {
  const Table table = parse_text_table(rows + other_curves, "t");
  std::vector<std::pair<float, float>> nodes;
  nodes.reserve(table.first_nodes[1]);
  for (int k = 0; k < table.first_nodes[1]; ++k) {
    nodes.emplace_back(table.nodes[k].column, table.nodes[k].emissivity);
  }
  return nodes;
}

TEST(Table, ARowThatDoesNotRiseOverwritesTheLastNode) {
  EXPECT_THAT(first_curve("1 200 1 .25\n1 200 2 .5\n1 200 3 .5\n1 200 4 .5\n1 200 5 .75\n"),
              ElementsAre(Pair(1, .25), Pair(4, .5), Pair(5, .75)));
}

TEST(Table, NodesThatRoundToTheSameValueBecomeOne) {
  EXPECT_THAT(first_curve("1 200 1 .25\n1 200 2 .5\n1 200 3 .5000000001\n"),
              ElementsAre(Pair(1, .25), Pair(3, .5)));
}

TEST(Table, ConditionsCountByValueAndNotBySpelling) {
  const Table table = parse_text_table("1 20 1 .1\n1.0 2e1 2 .2\n1 200 1 .1\n" + other_curves, "t");
  EXPECT_THAT(table.grid.temperatures, ElementsAre(20, 200, 300, 200, 300));
  EXPECT_THAT(table.grid.first_curves, ElementsAre(0, 3, 5));
  EXPECT_THAT(table.grid.usable, ElementsAre(1, 0, 1, 1, 0));
}

TEST(Table, OneLevelOrNoneIsTransparent) {
  EXPECT_TRUE(parse_text_table("# no rows\n", "t").is_transparent());
  EXPECT_TRUE(parse_text_table("1 1 1 1\n1 2 1 1\n1 3 1 1\n1 4 1 1\n", "t").is_transparent());
}

TEST(Table, ACountBeyondTheFileIsRefused) {
  EXPECT_THAT([] { parse_binary_table("\xff\xff\xff\x7f", "t"); },
              testing::ThrowsMessage<InputError>(HasSubstr("t: byte 4: the file is cut short")));
}

TEST(Table, AGuideLeadsToThePieceOrJustBelow) {
  const Table table = synthetic::table("H2O", 800);
  std::mt19937 random(1);
  int long_walks = 0;
  constexpr int trials = 100'000;
  for (int trial = 0; trial < trials; ++trial) {
    const std::size_t curve = random() % table.grid.temperatures.size();
    const double odds = std::exp(std::uniform_real_distribution(-20., 20.)(random));
    const auto emissivity = static_cast<float>(odds / (1 + odds));
    const Node* nodes = &table.nodes[table.first_nodes[curve]];
    const int piece = cell_of(emissivity, table.first_nodes[curve + 1] - table.first_nodes[curve],
                              [&](int k) { return nodes[k].emissivity; });
    const int guess = table.guides[curve * guide_buckets + bucket_of(emissivity)];
    ASSERT_LE(guess, piece);
    if (piece - guess > 2) ++long_walks;
  }
  EXPECT_LT(long_walks, trials / 100);
}

TEST(Numerics, TheExponentialHasFifteenDigits) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 100'000; ++trial) {
    const double x = std::ldexp(std::uniform_real_distribution(-700., 700.)(random), -(trial % 40));
    ASSERT_NEAR(exponential(x) / std::exp(x), 1, 1e-15) << x;
  }
  EXPECT_EQ(exponential(0), 1);
}

}  // namespace
}  // namespace miniapp::radiance
