#pragma once

#include <string>

namespace miniapp::test {

/// Each fuzz target defines this. Whatever the bytes, it must return or throw an InputError.
void parse(const std::string& bytes);

}  // namespace miniapp::test
