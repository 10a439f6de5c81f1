cmake_minimum_required(VERSION 3.22)
project(lessons LANGUAGES C CXX)

find_package(miniapp REQUIRED)
miniapp_add_program(lessons
  KERNELS diffusion.cpp 1_loops.cpp 2_sweep.cpp 3_acoustic.cpp 4_poisson.cpp)

enable_testing()
miniapp_add_conformance_test(loops lessons diffusion.yaml)
miniapp_add_conformance_test(sweep lessons diffusion.yaml --set physics=diffusion_sweep)
miniapp_add_conformance_test(acoustic lessons acoustic.yaml)
add_test(NAME poisson COMMAND lessons ${PROJECT_SOURCE_DIR}/poisson.yaml)
