// Lesson 3: an acoustic wave with a velocity file, a source and receivers. It solves
//
//     ∂²p/∂t² = c² (∇²p + s(t) δ(x − source))
//
// from rest, with p = 0 beyond the boundary, to fourth order in space and second order in time.

#include <cmath>
#include <miniapp/plugin.hpp>
#include <miniapp/raster.hpp>
#include <miniapp/series.hpp>
#include <miniapp/sweep.hpp>
#include <numbers>

namespace lessons {

using namespace miniapp;

/// p′ = 2p − p_older + (c Δt)² (Dxx p + Dyy p + s / (Δx Δy) at the source), where Dxx has the
/// weights (−1, 16, −30, 16, −1) / (12 Δx²).
struct Leapfrog {
  using Real = double;
  enum Fields { p, older, speed };
  static constexpr int sums = 0;
  static constexpr std::array roles{sweep::Role::evolving, sweep::Role::evolving,
                                    sweep::Role::constant};
  static constexpr std::array stages{
      sweep::Stage().reads(p, sweep::star(2)).writes(p).remembers(p, older)};
  static constexpr sweep::Tuning tuning{.gpu_depth = 2, .cpu_depth = 4};

  /// The Ricker wavelet s = (1 − 2a²) exp(−a²), with a = π (f t − 1.5), spread over one cell.
  [[nodiscard]] double of_sweep(Index step) const {
    const double a = std::numbers::pi * (frequency * time_step * step - 1.5);
    return (1 - 2 * a * a) * std::exp(-a * a) / cell_area;
  }

  template <class Cell>
  KOKKOS_FUNCTION void update(sweep::StageTag<0> /*stage*/, Cell& cell) const {
    const double along_x = 16 * (cell(p, -1, 0) + cell(p, 1, 0)) - cell(p, -2, 0) - cell(p, 2, 0);
    const double along_y = 16 * (cell(p, 0, -1) + cell(p, 0, 1)) - cell(p, 0, -2) - cell(p, 0, 2);
    const double laplacian =
        x_weight * (along_x - 30 * cell(p)) + y_weight * (along_y - 30 * cell(p));
    const double forcing = cell.x == source.x && cell.y == source.y ? cell.of_sweep : 0.0;
    const double reach = cell(speed) * time_step;
    cell.set(p, 2 * cell(p) - cell(older) + reach * reach * (laplacian + forcing));
  }

  double time_step;
  double x_weight;
  double y_weight;
  double cell_area;
  double frequency;
  SamplePoint source;
};

using WaveSweep = sweep::Sweep<Leapfrog>;

/// What `plan` works out, and hands to the simulation.
struct Survey {
  explicit Survey(const Parameters& parameters)
      : velocity(parameters.path("velocity.file"), selection(parameters), {},
                 io::Coordinates::cartesian),
        depth(parameters.integer("sweep.depth")),
        steps(parameters.integer("time.steps")),
        every(parameters.integer("time.sample_every")),
        time_step_origin(parameters.origin("time.step")) {
    const double dx = velocity.lattice().lon_step;
    const double dy = velocity.lattice().lat_step;
    kernel = {.time_step = parameters.real("time.step"),
              .x_weight = 1 / (12 * dx * dx),
              .y_weight = 1 / (12 * dy * dy),
              .cell_area = dx * dy,
              .frequency = parameters.real("source.frequency"),
              .source = nearest_node(parameters, "source.at")};
    for (const Parameters& receiver : parameters.records("receivers")) {
      receivers.push_back(nearest_node(receiver, "at"));
    }
    if (receivers.empty()) parameters.refuse("receivers", "must list at least one receiver");
  }

  static io::Selection selection(const Parameters& parameters) {
    io::Selection selection{
        .validity = {.lowest = 1, .reason = "a speed must be finite and at least 1 m/s"}};
    if (parameters.has("mesh.nodes")) selection.nodes = parameters.extent("mesh.nodes");
    return selection;
  }

  [[nodiscard]] SamplePoint nearest_node(const Parameters& section, const char* key) const {
    const io::Lattice& grid = velocity.lattice();
    const double x = std::round((section.reals(key)[0] - grid.west) / grid.lon_step);
    const double y = std::round((section.reals(key)[1] - grid.south) / grid.lat_step);
    if (x < 0 || x >= grid.nodes.x || y < 0 || y >= grid.nodes.y) {
      section.refuse(key, "lies outside the velocity file");
    }
    return {static_cast<Index>(x), static_cast<Index>(y)};
  }

  /// Sample k is taken after k · `every` steps, so sample 0 is the state of rest.
  [[nodiscard]] Index samples_after(Index done) const { return done / every + 1; }

  io::RasterFile velocity;
  int depth;
  Index steps;
  Index every;
  Origin time_step_origin;
  Leapfrog kernel{};
  std::vector<SamplePoint> receivers;
};

double largest_magnitude(const Field<double>& field, const Decomposition& mesh) {
  return max_or_nan_over_cells(
      "acoustic: maximum", mesh, KOKKOS_LAMBDA(int i, int j) { return math::fabs(field(i, j)); });
}

class Acoustic : public Simulation {
public:
  Acoustic(const std::shared_ptr<const Survey>& survey, const Decomposition& mesh)
      : survey_(survey),
        mesh_(mesh),
        kernel_(survey->kernel),
        p_("p", mesh, WaveSweep::halo(survey->depth)),
        older_("older p", mesh, WaveSweep::halo(survey->depth)),
        speed_("speed", mesh, WaveSweep::halo(survey->depth)),
        traces_(mesh, survey->receivers, survey->samples_after(survey->steps)),
        sweep_("acoustic: step", mesh, survey->depth) {
    survey->velocity.read_into(speed_, mesh);
    // The scheme is stable while (c Δt)² times the largest eigenvalue of −∇² is at most 4.
    const double eigenvalue = 64 * (kernel_.x_weight + kernel_.y_weight);
    const double limit = 2 / (largest_magnitude(speed_, mesh) * std::sqrt(eigenvalue));
    if (kernel_.time_step > limit) {
      throw InputError(survey->time_step_origin,
                       fmt::format("time.step is above the CFL limit of {:g} s", limit));
    }
  }

  Index advance(Index most) override {
    const Index every = survey_->every;
    const Index count = std::min({most, survey_->steps - done_, every - done_ % every});
    sweep_.advance(kernel_, {p_, older_, speed_}, count, done_);
    done_ += count;
    if (done_ % every == 0) traces_.record(done_ / every, p_.current);
    return count;
  }

  [[nodiscard]] bool finished() const override { return done_ >= survey_->steps; }
  [[nodiscard]] double fraction_done() const override {
    return static_cast<double>(done_) / survey_->steps;
  }
  [[nodiscard]] double time() const override { return done_ * kernel_.time_step; }

  std::vector<Variable> variables() override {
    const io::Lattice& grid = survey_->velocity.lattice();
    const std::vector axes{Axis::uniform("y", "m", grid.nodes.y, grid.lat(-0.5), grid.lat_step),
                           Axis::uniform("x", "m", grid.nodes.x, grid.lon(-0.5), grid.lon_step)};
    const double interval = survey_->every * kernel_.time_step;
    const Axis times{"sample_time", "s", survey_->samples_after(done_),
                     [=](Index k) { return k * interval; }};
    const Axis receivers = Axis::counting("receiver", std::ssize(survey_->receivers));
    return {
        {"p", "Pa", "Pressure", axes, p_.current.slab(), Variable::output | Variable::checkpoint},
        {"older", "Pa", "Pressure a step ago", axes, older_.current.slab(), Variable::checkpoint},
        {"speed", "m/s", "Speed of sound", axes, speed_.slab(), Variable::result},
        traces_.variable("traces", "Pa", "Pressure at the receivers", times, receivers)};
  }

  void restore(const SavedState& saved) override {
    saved.read("p", p_.current.slab());
    saved.read("older", older_.current.slab());
    traces_.restore(saved, "traces");
    done_ = saved.step();
  }

  Results conclude() override {
    return {.values = {{"peak_pressure", largest_magnitude(p_.current, mesh_)}}};
  }

private:
  std::shared_ptr<const Survey> survey_;
  Decomposition mesh_;
  Leapfrog kernel_;
  Index done_ = 0;
  DoubleBuffer<double> p_;
  DoubleBuffer<double> older_;
  Field<double> speed_;
  TimeSeries<double> traces_;
  WaveSweep sweep_;
};

Plan plan_survey(const Parameters& parameters, const Communicator& comm) {
  std::shared_ptr<const Survey> survey;
  comm.share_failure([&] { survey = std::make_shared<Survey>(parameters); });
  const double trace_bytes = static_cast<double>(survey->samples_after(survey->steps)) *
                             survey->receivers.size() * sizeof(double);
  return {.cells = survey->velocity.lattice().nodes,
          .halo = WaveSweep::halo(survey->depth),
          .bytes_per_cell = 5 * sizeof(double),
          .bytes_per_rank = trace_bytes,
          .stride = WaveSweep::depth(survey->depth),
          .host_bytes_per_rank = trace_bytes,
          .create = [survey](const Decomposition& mesh) {
            return std::make_unique<Acoustic>(survey, mesh);
          }};
}

const Registration acoustic_registration({
    .name = "acoustic",
    .summary = "Lesson 3: a fourth-order acoustic wave",
    .schema =
        {Key::path("velocity.file", "Speeds in m/s over x and y in m, as a Surfer or ESRI grid"),
         Key::integer("mesh.nodes", "Nodes in x and y, if the file is to be interpolated")
             .list_of(2)
             .at_least(2)
             .at_most(longest_side)
             .optional(),
         Key::real("time.step", "Length of a step").in("s").above(0),
         Key::integer("time.steps", "Steps to make").at_least(1),
         Key::integer("time.sample_every", "Steps between two samples").at_least(1).by_default(4),
         Key::real("source.at", "x and y of the source").list_of(2).in("m"),
         Key::real("source.frequency", "Peak frequency of the wavelet").in("Hz").above(0),
         Key::records("receivers", {Key::real("at", "x and y").list_of(2).in("m")},
                      "Where the pressure is recorded"),
         sweep::depth_key()},
    .plan = plan_survey,
});

}  // namespace lessons
