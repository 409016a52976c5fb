# One target per folder. Each builds on the one before it, and may include only what came before.
set(layers "")
function(novikoff_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cc)
  add_library(novikoff_${name} OBJECT ${sources})
  target_include_directories(novikoff_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(novikoff_${name} PUBLIC ${ARGN})
  if(layers)
    list(GET layers -1 previous)
    target_link_libraries(novikoff_${name} PUBLIC novikoff_${previous})
    target_precompile_headers(novikoff_${name} REUSE_FROM novikoff_base)
  endif()
  set(layers ${layers} ${name} PARENT_SCOPE)
endfunction()

novikoff_layer(base fmt::fmt Threads::Threads FastFloat::fast_float novikoff::utf8proc
               nlohmann_json::nlohmann_json)
target_include_directories(novikoff_base PUBLIC ${PROJECT_SOURCE_DIR}/include)
set_source_files_properties(base/parallel.cc PROPERTIES COMPILE_DEFINITIONS NOVIKOFF_VERSION="${PROJECT_VERSION}")
# Parsing these takes longer than compiling most files.
set(common_headers <algorithm> <chrono> <cmath> <filesystem> <functional> <map> <memory> <numeric>
                   <optional> <ranges> <thread> <unordered_map> <variant> <vector> <fmt/format.h>)
target_precompile_headers(novikoff_base PRIVATE ${common_headers})
if(NOVIKOFF_POSIX)
  set_source_files_properties(base/system.cc PROPERTIES COMPILE_DEFINITIONS NOVIKOFF_POSIX)
endif()

novikoff_layer(simd hwy::hwy)
# Highway compiles each kernel file once per target, by including it again.
set_target_properties(novikoff_simd PROPERTIES UNITY_BUILD OFF)
# The kernels keep arrays of vectors, which the scalable instruction sets forbid. The other
# targets left out would only repeat a neighbour's code.
set(unused_targets HWY_SSSE3 HWY_SVE HWY_SVE2 HWY_SVE_256 HWY_SVE2_128 HWY_RVV)
if(hwy_VERSION VERSION_GREATER_EQUAL 1.3)
  list(APPEND unused_targets HWY_AVX3_DL HWY_AVX3_ZEN4 HWY_AVX3_SPR HWY_AVX10_2)
endif()
if(NOVIKOFF_SANITIZE)
  # A kernel that reads too far does so with the wider vectors too.
  list(APPEND unused_targets HWY_SSE4)
endif()
if(NOVIKOFF_SANITIZE STREQUAL "thread")
  # A race does not depend on the width of a vector.
  list(APPEND unused_targets HWY_AVX3)
endif()
list(JOIN unused_targets "|" unused_targets)
target_compile_definitions(novikoff_simd PUBLIC "HWY_DISABLED_TARGETS=(${unused_targets})")

novikoff_layer(matrix)
novikoff_layer(device)
if(NOVIKOFF_CUDA)
  set_source_files_properties(device/no_cuda.cc PROPERTIES HEADER_FILE_ONLY ON)
  # A target of its own keeps the C++ compiler's options from nvcc.
  add_library(novikoff_cuda_kernels OBJECT device/cuda/kernels.cu)
  set_target_properties(novikoff_cuda_kernels PROPERTIES COMPILE_OPTIONS "" UNITY_BUILD OFF)
  target_include_directories(novikoff_cuda_kernels PRIVATE . ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(novikoff_device PRIVATE CUDA::toolkit)
  # clang-tidy reads these files in GCC's build, and cannot read GCC's precompiled headers.
  set_target_properties(novikoff_device PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
else()
  file(GLOB sources device/cuda/*.cc)
  set_source_files_properties(${sources} PROPERTIES HEADER_FILE_ONLY ON)
endif()
novikoff_layer(table)
set(format_libraries novikoff::z novikoff::bz2 novikoff::lzma novikoff::zstd novikoff::zip
                     novikoff::pugixml Iconv::Iconv)
novikoff_layer(sources ${format_libraries})
novikoff_layer(model)
novikoff_layer(separability novikoff::gmp)
# The checker shares nothing with the solver, not even a translation unit.
set_source_files_properties(separability/verify.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
novikoff_layer(lower_bound)
set_source_files_properties(lower_bound/verify_errors.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
novikoff_layer(train)
# Packing neighbouring scalars into vectors only lengthens the path from a mistake to the next row.
set_source_files_properties(simd/rows/row_kernels.cc PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  # GCC's generic tuning parks integers in vector registers and loads rows twice, which slows the
  # scan on AMD too. This asks for no other instruction set.
  set_property(SOURCE simd/rows/row_kernels.cc APPEND PROPERTY COMPILE_OPTIONS -mtune=icelake-server)
  set_property(SOURCE simd/rows/row_kernels.cc PROPERTY SKIP_PRECOMPILE_HEADERS ON)
endif()
target_compile_options(novikoff_train PRIVATE -fno-tree-slp-vectorize)

novikoff_layer(sequence)
novikoff_layer(pipeline)
novikoff_layer(export)
novikoff_layer(report)
include(${PROJECT_SOURCE_DIR}/cmake/embed-page.cmake)
novikoff_embed_page(novikoff_report ${CMAKE_CURRENT_SOURCE_DIR}/report/html/page)

add_library(novikoff STATIC)
add_library(novikoff::novikoff ALIAS novikoff)
foreach(layer ${layers})
  target_sources(novikoff PRIVATE $<TARGET_OBJECTS:novikoff_${layer}>)
endforeach()
target_include_directories(novikoff PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(novikoff PUBLIC cxx_std_23)
target_link_libraries(novikoff PRIVATE fmt::fmt hwy::hwy novikoff::gmp novikoff::utf8proc
                                       ${format_libraries} Threads::Threads)
if(NOVIKOFF_CUDA)
  target_sources(novikoff PRIVATE $<TARGET_OBJECTS:novikoff_cuda_kernels>)
  target_link_libraries(novikoff PRIVATE CUDA::cublas CUDA::cudart_static)
endif()

string(JOIN "," order ${layers} cli)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.h *.cc *.cu)
add_custom_command(
  OUTPUT layers.checked
  COMMAND ${CMAKE_COMMAND} -DLAYERS=${order} -DSOURCES=${CMAKE_CURRENT_SOURCE_DIR} -P
          ${PROJECT_SOURCE_DIR}/cmake/check-layers.cmake
  COMMAND ${CMAKE_COMMAND} -E touch layers.checked
  DEPENDS ${sources})
target_sources(novikoff PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/layers.checked)

# The library with its private headers, for the command line and the tests.
add_library(novikoff_core INTERFACE)
target_link_libraries(novikoff_core INTERFACE novikoff novikoff_report)

if(NOVIKOFF_BUILD_CLI OR NOVIKOFF_BUILD_PYTHON)
  file(GLOB sources CONFIGURE_DEPENDS cli/*.cc)
  list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
  add_library(novikoff_cli STATIC ${sources})
  target_link_libraries(novikoff_cli PRIVATE novikoff_core CLI11::CLI11)
  target_precompile_headers(novikoff_cli REUSE_FROM novikoff_base)
endif()
if(NOVIKOFF_SANITIZE)
  # Little time is spent in these, and unoptimised they compile in half the time.
  set(cold novikoff_lower_bound novikoff_sequence novikoff_pipeline novikoff_export novikoff_report)
  set_property(TARGET novikoff_separability ${cold} APPEND PROPERTY COMPILE_OPTIONS -O0)
  # Precompiled headers hold for one level of optimisation.
  set_property(TARGET novikoff_separability PROPERTY PRECOMPILE_HEADERS_REUSE_FROM)
  target_precompile_headers(novikoff_separability PRIVATE ${common_headers})
  set_property(TARGET ${cold} PROPERTY PRECOMPILE_HEADERS_REUSE_FROM novikoff_separability)
endif()
if(NOVIKOFF_BUILD_CLI)
  add_executable(novikoff_program cli/main.cc)
  target_link_libraries(novikoff_program PRIVATE novikoff_core novikoff_cli novikoff_packaged)
  set_target_properties(novikoff_program PROPERTIES OUTPUT_NAME novikoff RUNTIME_OUTPUT_DIRECTORY
                                                                         ${PROJECT_BINARY_DIR})
endif()
