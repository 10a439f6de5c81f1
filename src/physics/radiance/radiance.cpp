// JURASSIC's infrared forward model: the band radiance and transmittance along rays through
// layered atmospheres. A step is one package of rays on each rank.

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

#include <miniapp/plugin.hpp>
#include <miniapp/text.hpp>

#include "radiance/keys.hpp"
#include "radiance/lanes/lanes.hpp"
#include "radiance/lanes/share.hpp"
#include "radiance/legacy/forms.hpp"
#include "radiance/legacy/input_files.hpp"
#include "radiance/legacy/result_files.hpp"
#include "radiance/plan.hpp"
#include "radiance/variables.hpp"

namespace miniapp::radiance {
namespace {

bool is_synthetic(const Parameters& parameters) {
  return parameters.text("tables.format") == "synthetic" ||
         parameters.has("atmosphere.synthetic_profiles");
}

void warn_of_extreme_temperatures(const Scene& scene) {
  for (const Profile& profile : scene.profiles) {
    for (int level = 0; level < profile.levels(); ++level) {
      const double temperature = profile(level, column::temperature);
      if (temperature >= SourceTable::coldest && temperature <= SourceTable::warmest) continue;
      log::warn(
          fmt::format("the air has {} K at {} km; outside {} to {} K, Planck's function is "
                      "continued as a straight line",
                      temperature, profile(level, column::altitude), SourceTable::coldest,
                      SourceTable::warmest));
      return;
    }
  }
}

Optics prepare_optics(const Parameters& parameters, const Scene& scene, const Jobs& jobs,
                      const Communicator& comm) {
  for (const std::string& warning : scene.warnings) log::warn(warning);
  for (const std::string& warning : jobs.warnings()) log::warn(warning);
  warn_of_extreme_temperatures(scene);
  Optics optics = load_optics(parameters, scene, comm);
  // Only the rank that has read a table knows of it.
  comm.share_failure([&] { require_inputs_kept(parameters, scene.gases); });
  if (parameters.has("files.inputs")) write_input_files(parameters, scene, optics, comm);
  return optics;
}

/// The mean over all jobs and channels, without masked ones. It has the same bits on any ranks.
double mean_of(const RowBlock& block, const Communicator& comm) {
  ReproducibleSum sum;
  Index count = 0;
  for (const double value : block.values) {
    if (std::isnan(value)) continue;
    sum += value;
    ++count;
  }
  comm.sum(std::span(&sum, 1));
  return static_cast<double>(sum) / static_cast<double>(comm.sum(count));
}

class Radiance : public Simulation {
public:
  Radiance(const Parameters& parameters, std::shared_ptr<const Scene> scene,
           const Decomposition& ranks)
      : parameters_(parameters),
        comm_(ranks.comm),
        shared_scene_(std::move(scene)),
        scene_(*shared_scene_),
        jobs_(parameters, scene_),
        claims_(claim_result_files(parameters, scene_.gases, comm_)),
        lanes_(parameters, scene_, jobs_, prepare_optics(parameters, scene_, jobs_, comm_), ranks) {
    share_out({});
    log::info(fmt::format("{} rays × {} channels, {} tables; {} lane(s) of {} rays, {} each",
                          jobs_.size(), scene_.channels(), lanes_.tables(), lanes_.plan().count,
                          lanes_.plan().shape.rays, format_bytes(lanes_.plan().bytes)));
    if (is_synthetic(parameters)) log::info("the input is synthetic, and not fit for science");
  }

  Index advance(Index most) override {
    const Index count = std::min(most, share_.packages() - packages_done_);
    for (Index k = 0; k < count; ++k) {
      const std::span<const Index> jobs = share_.package(packages_done_++);
      // The continua are on or off for all that a lane runs at once.
      const auto contributions = std::ranges::lower_bound(jobs, jobs_.first_of_contribution(0));
      for (const std::span part :
           {std::span(jobs.begin(), contributions), std::span(contributions, jobs.end())}) {
        if (!part.empty()) lanes_.start(pack(part, scene_, jobs_), job_results_);
      }
    }
    lanes_.finish(job_results_);
    return count;
  }

  [[nodiscard]] bool finished() const override { return packages_done_ == share_.packages(); }
  [[nodiscard]] double fraction_done() const override {
    return time() / static_cast<double>(earlier_steps_ + share_.packages());
  }
  [[nodiscard]] double time() const override {
    return static_cast<double>(earlier_steps_ + packages_done_);
  }

  std::vector<Variable> variables() override {
    return results_ ? results_->all() : progress_variables(job_results_, scene_, jobs_);
  }

  void restore(const SavedState& saved) override {
    std::vector<bool> is_finished;
    in_chunks(jobs_.size(), 1, [&](Index first, Index end) {
      std::vector<double> points(end - first);
      saved.read(job_points, Slab::of({first, end, 0, 1}, points.data(), end - first));
      for (const double count : points) is_finished.push_back(count != JobResults::unfinished);
    });
    share_out(is_finished);
    for (const Variable& variable : variables()) saved.read(variable.name, variable.slab);
    earlier_steps_ = saved.step();
  }

  Results conclude() override {
    const std::vector<double>& points = job_results_.points.values;
    const double all_points = comm_.sum(std::reduce(points.begin(), points.end()));
    report_ = report_on(std::move(job_results_), scene_, jobs_,
                        parameters_.flag("brightness_temperature"), comm_);
    comm_.on_root([&] { std::ranges::for_each(claims_, &io::Claim::require_held); });
    write_result_files(parameters_, report_, scene_, jobs_, comm_);
    results_ = std::make_unique<ResultVariables>(
        report_, scene_, jobs_, parameters_.text("jacobian_layout") == "by_profile",
        comm_.is_root());
    return {.values = {{"rays", scene_.rays()},
                       {"channels", Index{scene_.channels()}},
                       {"tables", Index{lanes_.tables()}},
                       {"points", static_cast<Index>(all_points)},
                       {"mean_radiance", mean_of(report_.job_results.radiance, comm_)},
                       {"mean_transmittance", mean_of(report_.job_results.transmittance, comm_)},
                       {"state_elements", std::ssize(jobs_.state())},
                       {"lanes", Index{lanes_.plan().count}},
                       {"package_rays", Index{lanes_.plan().shape.rays}},
                       {"lane_bytes", static_cast<Index>(lanes_.plan().bytes)},
                       {"input", is_synthetic(parameters_) ? "synthetic" : "files"}}};
  }

private:
  void share_out(const std::vector<bool>& is_finished) {
    share_ = Share(scene_, jobs_, is_finished, lanes_.plan().shape.rays, comm_);
    // The old results are freed first, so that a resumed run never holds both.
    job_results_ = {};
    job_results_ = JobResults(share_.first_job(), share_.end_job(), scene_.channels());
  }

  Parameters parameters_;
  Communicator comm_;
  /// The plan holds the same scene, so that a large one is in memory only once.
  std::shared_ptr<const Scene> shared_scene_;
  const Scene& scene_;
  Jobs jobs_;
  std::list<io::Claim> claims_;
  Lanes lanes_;
  Share share_;
  JobResults job_results_;
  Index packages_done_ = 0;
  Index earlier_steps_ = 0;
  Report report_;
  std::unique_ptr<ResultVariables> results_;
};

Plan plan(const Parameters& parameters, const Communicator& comm) {
  const auto scene = std::make_shared<const Scene>(load_scene(parameters, comm));
  Plan planned = plan_for(parameters, *scene, comm);
  planned.create = [parameters, scene](const Decomposition& ranks) {
    auto whole =
        scene->is_outline()
            ? std::make_shared<const Scene>(with_all_profiles(*scene, parameters, ranks.comm))
            : scene;
    return std::make_unique<Radiance>(parameters, std::move(whole), ranks);
  };
  return planned;
}

const Registration registration({
    .name = "radiance",
    .summary = "Infrared radiances along limb and nadir rays, as in JURASSIC",
    .schema = keys(),
    .plan = plan,
    .enlarge =
        [](const Parameters& parameters, Index factor, Setting& keys) {
          keys.set("rays.repeat", std::to_string(parameters.integer("rays.repeat") * factor),
                   {"--enlarge"});
        },
    .original_forms = original_forms(),
});

}  // namespace
}  // namespace miniapp::radiance
