#pragma once

#include <any>
#include <list>

namespace miniapp {

/// Hands the fields' memory from one member of an ensemble to the next, since allocating it can
/// take longer than a small member's steps. Alike members ask for their fields in the same order,
/// so the spare memory is freed at the first request that it does not match.
struct FieldPool {
  std::list<std::any> spare;
  std::list<std::any> taken;
};

/// It is null except while a member of an ensemble is being set up.
FieldPool* active_field_pool();

}  // namespace miniapp
