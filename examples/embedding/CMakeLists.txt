cmake_minimum_required(VERSION 3.22)
project(side_by_side LANGUAGES C CXX)
find_package(miniapp REQUIRED)

miniapp_add_program(side-by-side SOURCES side_by_side.cpp LIBRARIES miniapp::physics MPI::MPI_C)
