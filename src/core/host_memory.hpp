#pragma once

namespace miniapp {

/// Bytes that this node can still give, within the job's control group if it has one.
double available_host_memory();

/// The most bytes that this process has had resident.
double peak_host_memory();

}  // namespace miniapp
