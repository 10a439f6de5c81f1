#include "miniapp/detail/app/program/program.hpp"

int main(int argc, char** argv) { return miniapp::app::run_program(argc, argv); }
