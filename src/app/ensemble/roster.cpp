#include "miniapp/detail/app/ensemble/roster.hpp"

#include <optional>
#include <set>
#include <utility>

#include "miniapp/detail/core/case/hash.hpp"
#include "miniapp/detail/core/case/yaml.hpp"
#include "miniapp/detail/io/raster/raster.hpp"

namespace miniapp::app {

Roster::Roster(const Plugin& plugin, const Parameters& parameters, std::filesystem::path case_file,
               std::shared_ptr<const Ensemble> ensemble)
    : plugin_(plugin),
      schema_(full_schema(plugin)),
      common_keys_(parameters.tree()),
      case_file_(std::move(case_file)),
      ensemble_(std::move(ensemble)) {
  std::erase_if(common_keys_.children, [&](const Setting& section) {
    return section.name == ensemble_->section || section.name == "ensemble";
  });
}

std::string Roster::label(Index member) const {
  return fmt::format("{} '{}'", ensemble_->noun, ensemble_->members[member].name);
}

Parameters Roster::parameters(Index member, const Member::Keys& more) const {
  const Member& own = ensemble_->members[member];
  if (!own.error.empty()) throw InputError({}, own.error);
  Setting written = common_keys_;
  for (const auto& [key, value] : own.keys) written.set(key, value);
  for (const auto& [key, value] : more) written.set(key, value);
  return check_case(schema_, written, case_file_);
}

Case Roster::plan(const Parameters& parameters) const {
  const Communicator alone = Communicator::self();
  return {.plugin = plugin_,
          .parameters = parameters,
          .dimensions = dimensions_of(plugin_, parameters),
          .plan = ensemble_->plan ? ensemble_->plan(parameters, alone)
                                  : plan_of(plugin_, parameters, alone)};
}

std::uint64_t Roster::checksum_of_file(const std::string& path) const {
  if (last_file_.first != path)
    last_file_ = {path, checksum_of_bytes(io::MappedFile(path).bytes())};
  return last_file_.second;
}

std::uint64_t Roster::checksum(Index member, const Parameters& parameters) const {
  const Member& own = ensemble_->members[member];
  std::string text = own.name + '\n' + own.note;
  for (const auto& key : own.keys) {
    const Setting& value = *parameters.tree().find(key.first);
    std::error_code no_file;
    const std::filesystem::path path = value.text;
    text += path.is_absolute() && is_regular_file(path, no_file)
                ? fmt::format("\n{:016x}", checksum_of_file(value.text))
                : '\n' + (value.kind == Setting::Kind::value ? value.text : to_yaml(value));
  }
  for (const Key& key : plugin_.schema) {
    const Setting* value = parameters.tree().find(key.name);
    const bool is_default = value == nullptr || (key.fallback && key.fallback->text == value->text);
    if (key.is_adjustable && !is_default) text += fmt::format("\n{}={}", key.name, value->text);
  }
  return checksum_of_bytes(text);
}

void Roster::try_until_one_works(const std::function<void(Index member)>& attempt) const {
  std::optional<Error> first;
  std::set<std::string> messages;
  for (Index member = 0; member < size(); ++member) {
    try {
      attempt(member);
      return;
    } catch (const Error& error) {
      if (!messages.insert(error.what()).second) throw;
      if (!first) first = error;
    }
  }
  throw Error(first.value().status(), fmt::format("no {} can run; the first fails with: {}",
                                                  ensemble_->noun, first.value().what()));
}

}  // namespace miniapp::app
