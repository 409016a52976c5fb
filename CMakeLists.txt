cmake_minimum_required(VERSION 3.22)
project(
  novikoff
  VERSION 0.1.0
  DESCRIPTION "A fast, exact perceptron toolkit"
  LANGUAGES CXX)

option(NOVIKOFF_BUILD_CLI "Build the command line" ${PROJECT_IS_TOP_LEVEL})
option(NOVIKOFF_BUILD_PYTHON "Build the Python extension" OFF)
option(NOVIKOFF_BUILD_TESTS "Build the tests" OFF)
option(NOVIKOFF_BUILD_FUZZERS "Build the libFuzzer targets; needs clang" OFF)
option(NOVIKOFF_WERROR "Treat warnings as errors" OFF)
set(NOVIKOFF_SANITIZE "" CACHE STRING "What to pass to -fsanitize, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# No contraction into FMA: a model must be the same on every machine.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math -Wall -Wextra -Wshadow
                    -Wconversion -Wno-missing-field-initializers)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_compile_options(-fno-semantic-interposition)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 raises this falsely on "text" + std::string (its bug 105329).
  add_compile_options(-Wno-restrict)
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

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
add_subdirectory(src)
if(NOVIKOFF_BUILD_PYTHON)
  add_subdirectory(python)
endif()
if(NOVIKOFF_BUILD_TESTS OR NOVIKOFF_BUILD_FUZZERS)
  enable_testing()
  add_subdirectory(tests)
endif()
