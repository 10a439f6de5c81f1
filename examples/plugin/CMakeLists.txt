cmake_minimum_required(VERSION 3.24)
project(gray_scott LANGUAGES C CXX)

if(MINIAPP_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(miniapp GIT_REPOSITORY ${MINIAPP_GIT_URL} GIT_TAG HEAD OVERRIDE_FIND_PACKAGE)
endif()
find_package(miniapp REQUIRED)

miniapp_add_program(gray-scott KERNELS gray_scott.cpp)

enable_testing()
miniapp_add_conformance_test(conformance gray-scott spots.yaml --set steps=50)
