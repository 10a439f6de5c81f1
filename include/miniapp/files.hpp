#pragma once

// Writing files so that no reader meets half of one, and no input is lost.

#include "miniapp/detail/core/case/files_read.hpp"
#include "miniapp/detail/io/files/atomic_file.hpp"
#include "miniapp/detail/io/files/claim.hpp"
#include "miniapp/detail/io/files/root_file.hpp"
