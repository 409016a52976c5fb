cmake_minimum_required(VERSION 4.4)
project(
  novikoff
  VERSION 0.1.0
  DESCRIPTION "A fast, exact perceptron toolkit"
  LANGUAGES CXX)

option(NOVIKOFF_BUILD_CLI "Build the command line" ${PROJECT_IS_TOP_LEVEL})
option(NOVIKOFF_BUILD_PYTHON "Build the Python extension" OFF)
option(NOVIKOFF_BUILD_TESTS "Build the tests" OFF)
option(NOVIKOFF_BUILD_FUZZERS "Build the libFuzzer targets; needs clang" OFF)
option(NOVIKOFF_CUDA "Build the back end for NVIDIA GPUs; needs the CUDA toolkit" OFF)
option(NOVIKOFF_POSIX "Make none of the calls that only Linux has" OFF)
option(NOVIKOFF_WERROR "Treat warnings as errors" OFF)
set(NOVIKOFF_SANITIZE "" CACHE STRING "What to pass to -fsanitize, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "novikoff needs GCC 16, but ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}. "
                      "Name another compiler in CXX; environment.yml has one, from conda-forge.")
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Compiling a folder's files together more than halves the build.
option(NOVIKOFF_UNITY "Compile several files at a time" ON)
set(CMAKE_UNITY_BUILD ${NOVIKOFF_UNITY})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 40)

# A model must be the same on every machine: no contraction into FMA, and on Arm the char of x86.
add_compile_options(-fno-fast-math -ffp-contract=off -fsigned-char -fno-math-errno -fno-trapping-math)
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-missing-field-initializers)
if(NOT PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  # A project that fetches this one, and names no build type, should not get it unoptimised.
  add_compile_options(-O3)
endif()
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_compile_options(-fno-semantic-interposition)
endif()
if(NOVIKOFF_WERROR)
  add_compile_options(-Werror)
endif()
if(NOVIKOFF_SANITIZE)
  add_compile_options(-fsanitize=${NOVIKOFF_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${NOVIKOFF_SANITIZE})
  add_compile_definitions(NOVIKOFF_SANITIZE _GLIBCXX_ASSERTIONS)
endif()
if(NOVIKOFF_BUILD_FUZZERS)
  add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp)
endif()

if(NOVIKOFF_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # The driver compiles the first one's PTX for any other GPU since Turing.
    set(CMAKE_CUDA_ARCHITECTURES 75-virtual 80-real 90-real)
  endif()
  enable_language(CUDA)
  # nvcc may work with an older GCC, whose standard library must not be linked in place of ours.
  list(FILTER CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES EXCLUDE REGEX "/gcc/")
  # That is the newest that nvcc has. It reads only kernels.cu and what that includes.
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_EXTENSIONS OFF)
  find_package(CUDAToolkit 12 REQUIRED)
  # The toolkit is often not on the loader's path.
  list(APPEND CMAKE_INSTALL_RPATH ${CUDAToolkit_LIBRARY_DIR})
endif()

# A package must run where the system's standard library is older than the compiler's.
add_library(novikoff_packaged INTERFACE)
target_link_options(novikoff_packaged INTERFACE
                    "$<$<CXX_COMPILER_ID:GNU>:-static-libstdc++;LINKER:--exclude-libs,libstdc++.a>")

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
add_subdirectory(src)
if(NOVIKOFF_BUILD_PYTHON)
  add_subdirectory(python)
endif()
if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD)
  include(cmake/install.cmake)
endif()
if(NOVIKOFF_BUILD_TESTS OR NOVIKOFF_BUILD_FUZZERS)
  enable_testing()
  add_subdirectory(tests)
endif()
