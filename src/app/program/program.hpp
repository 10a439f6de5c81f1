#pragma once

namespace miniapp::app {

/// The whole program, with whatever plug-ins are linked in. Returns the exit status.
int run_program(int argc, char** argv);

}  // namespace miniapp::app
