#pragma once

#include <cstddef>
#include <filesystem>

namespace miniapp {

/// Bytes that this node can still give, within the job's control group if it has one. The ranks
/// of the node share them. `root` is where /proc and /sys are found.
double available_host_memory(const std::filesystem::path& root = "/");

/// Bytes that this process may still map under `ulimit -v` and `ulimit -d`; infinite without them.
double available_process_memory();

/// The most bytes that this process has had resident.
double peak_host_memory();

/// Asks for large pages under memory that is not yet touched. A sweep through a wide field
/// would otherwise need a new page for every row of a tile.
void prefer_huge_pages(void* start, std::size_t bytes);

}  // namespace miniapp
