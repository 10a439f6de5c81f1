#include "heat/logbook.hpp"

#include <numeric>

namespace miniapp::heat {
namespace {

std::string flow_name(int side) { return fmt::format("heat_flow_{}", side_names.at(side)); }

}  // namespace

double Logbook::bytes_per_row(const Case& problem) {
  return static_cast<double>(sizeof(double)) * (3 + problem.side_count());
}

void Logbook::add(double time, Index iterations, double residual, std::span<const double> flows) {
  times_.push_back(time);
  iterations_.push_back(iterations);
  residuals_.push_back(residual);
  for (std::size_t side = 0; side < flows_.size(); ++side) flows_[side].push_back(flows[side]);
}

void Logbook::add_course(const solve::Convergence& course) {
  for (const auto& test : course.tests) course_.push_back(course.relative(test.error));
}

Index Logbook::iterations() const { return std::reduce(iterations_.begin(), iterations_.end()); }

double Logbook::heat(int side) const {
  // In a backward Euler step, the flow at its end holds throughout.
  double sum = 0;
  for (std::size_t row = 1; row < times_.size(); ++row) {
    sum += flows_.at(side)[row] * (times_[row] - times_[row - 1]);
  }
  return sum;
}

Axis Logbook::time_axis() const {
  if (case_.clock.is_steady) return Axis::counting("step", std::ssize(times_));
  return {"step_time", "s", std::ssize(times_), [this](Index row) { return times_[row]; }};
}

unsigned Logbook::uses_of_series() const {
  return case_.clock.is_steady ? Variable::checkpoint : Variable::result | Variable::checkpoint;
}

std::vector<Variable> Logbook::variables(bool is_root) {
  const auto list = [&](const std::string& name, const char* units, const std::string& description,
                        auto& values) {
    return Variable{name,
                    units,
                    description,
                    {time_axis()},
                    Slab::replicated(values, is_root),
                    uses_of_series()};
  };
  std::vector<Variable> all{
      list("times", "s", "The time after each step", times_),
      list("iterations", "1", "Iterations of each step's solve", iterations_),
      list("residual", "1", "The true residual after each solve, over the first", residuals_)};
  all.front().uses = Variable::checkpoint;
  for (int side = 0; side < std::ssize(flows_); ++side) {
    if (case_.is_periodic(side / 2)) continue;
    all.push_back(
        list(flow_name(side), case_.grid.dimensions == 3 ? "W" : "W/m",
             fmt::format("Heat that flows into the domain through {}", side_names.at(side)),
             flows_[side]));
  }
  if (case_.clock.is_steady) {
    all.push_back({"convergence",
                   "1",
                   "CG's residual, over the first",
                   {Axis::counting("iteration", std::ssize(course_))},
                   Slab::replicated(course_, is_root),
                   Variable::result | Variable::checkpoint});
  }
  return all;
}

void Logbook::restore(const SavedState& saved) {
  times_ = saved.read_list<double>("times");
  iterations_ = saved.read_list<Index>("iterations");
  residuals_ = saved.read_list<double>("residual");
  if (case_.clock.is_steady) course_ = saved.read_list<double>("convergence");
  for (int side = 0; side < std::ssize(flows_); ++side) {
    flows_[side] = case_.is_periodic(side / 2) ? std::vector<double>(times_.size())
                                               : saved.read_list<double>(flow_name(side));
  }
}

}  // namespace miniapp::heat
