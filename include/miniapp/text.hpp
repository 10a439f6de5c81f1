#pragma once

// Reading text files, numbers and another program's flags.

#include "miniapp/detail/core/case/flags.hpp"
#include "miniapp/detail/core/case/text.hpp"
