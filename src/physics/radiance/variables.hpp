#pragma once

// The plug-in's arrays, as HDF5 files get them.

#include <deque>
#include <vector>

#include <miniapp/plugin.hpp>

#include "radiance/report.hpp"

namespace miniapp::radiance {

/// The name of the checkpoint's variable that tells which jobs are finished.
inline constexpr const char* job_points = "job_points";

/// Returns a checkpoint's variables, which are the jobs' results as the lanes gave them.
std::vector<Variable> progress_variables(JobResults& job_results, const Scene& scene,
                                         const Jobs& jobs);

/// Holds the variables of the result file, which borrow the report's memory.
class ResultVariables {
public:
  ResultVariables(Report& report, const Scene& scene, const Jobs& jobs, bool by_profile,
                  bool is_root);

  [[nodiscard]] const std::vector<Variable>& all() const { return variables_; }

private:
  void add_rays(Report& report, const Scene& scene);
  void add_contributions(Report& report, const Scene& scene, const Jobs& jobs);
  void add_dense_jacobian(const Jacobian& jacobian, const Jobs& jobs);
  void add_jacobian_by_profile(Jacobian& jacobian, bool is_root);
  void add_jacobian_labels(const Jacobian& jacobian, const Scene& scene, const Jobs& jobs,
                           bool is_root);
  /// Adds a variable with the values value(k), of which this rank writes `first` … `end` − 1.
  void add_label(const Axis& axis, Index first, Index end, const std::string& name,
                 const std::string& units, const std::string& description,
                 const std::function<double(Index)>& value);

  std::vector<Variable> variables_;
  std::deque<RowBlock> labels_;
};

}  // namespace miniapp::radiance
