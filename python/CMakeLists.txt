find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# nanobind's own sources are not ours to warn about.
add_compile_options(-Wno-conversion -Wno-shadow)
file(GLOB sources CONFIGURE_DEPENDS bindings/*.cc)
# It keeps its symbols for a profiler. A wheel is stripped as it is installed.
nanobind_add_module(_core NB_STATIC NB_SUPPRESS_WARNINGS NOMINSIZE NOSTRIP ${sources})
# The bindings see the public headers alone. Only those of Dask and of the command need more.
target_link_libraries(_core PRIVATE novikoff_cli novikoff::novikoff novikoff_packaged)
set_source_files_properties(
  bindings/command.cc bindings/dask.cc bindings/dask_scorecard.cc
  PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/src SKIP_UNITY_BUILD_INCLUSION ON)

if(SKBUILD)
  install(TARGETS _core LIBRARY DESTINATION novikoff)
  set(licences ${SKBUILD_METADATA_DIR}/licenses/bundled)
  install(CODE "set(licence_folder [[${licences}]])\nset(bundler [[$<TARGET_FILE:_core>]])")
  install(SCRIPT ${PROJECT_SOURCE_DIR}/packaging/licences.cmake)
  # nanobind is compiled in, and with it robin-map, whose licence opens its header.
  file(GLOB licence ${nanobind_ROOT}/../../nanobind-*.dist-info/licenses/LICENSE)
  install(FILES ${licence} DESTINATION ${licences} RENAME nanobind)
  install(FILES ${nanobind_ROOT}/../ext/robin_map/include/tsl/robin_map.h DESTINATION ${licences})
elseif(NOVIKOFF_CUDA)
  # This build has a package of its own, so that it does not replace the plain extension.
  set(package ${CMAKE_CURRENT_BINARY_DIR}/novikoff)
  set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
  file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} novikoff/*.py)
  foreach(module ${modules})
    configure_file(${module} ${module} COPYONLY)
  endforeach()
else()
  # In a checkout, the extension lies beside the Python source, so PYTHONPATH=python serves.
  set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/novikoff)
endif()
