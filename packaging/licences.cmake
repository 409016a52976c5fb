# Run at install time. It copies into `licence_folder` the licences of the libraries that end up
# inside a package of ours, from the Debian packages that the build used. If `bundler` is set, the
# shared libraries of that file count too, since auditwheel puts them into the wheel.
find_program(dpkg_query dpkg-query)
if(NOT dpkg_query)
  message(WARNING "This is not Debian, so add the libraries' licences before you pass this build on.")
  return()
endif()

# Code from the headers of these is compiled in.
set(packages libcli11-dev libfast-float-dev libfmt-dev libgmp-dev libhwy-dev nlohmann-json3-dev)
if(bundler)
  file(GET_RUNTIME_DEPENDENCIES MODULES ${bundler} RESOLVED_DEPENDENCIES_VAR libraries
       UNRESOLVED_DEPENDENCIES_VAR unresolved PRE_EXCLUDE_REGEXES "^(ld-|lib(c|m|gcc_s|stdc..)[.])")
  foreach(library ${libraries})
    get_filename_component(name ${library} NAME)
    execute_process(COMMAND ${dpkg_query} --search "*/${name}" OUTPUT_VARIABLE owners ERROR_QUIET)
    string(REGEX MATCH "^[^:]+" owner "${owners}")
    list(APPEND packages ${owner})
  endforeach()
endif()

get_filename_component(folder ${licence_folder} ABSOLUTE BASE_DIR ${CMAKE_INSTALL_PREFIX})
set(folder $ENV{DESTDIR}${folder})
set(sources "These libraries are in this package, unchanged. Each line gets the source of one on Debian.\n")
if(bundler)
  string(APPEND sources "The shared ones are files in novikoff.libs, and you may replace them.\n")
endif()
foreach(package ${packages})
  if(NOT EXISTS /usr/share/doc/${package}/copyright)
    message(WARNING "Found no licence of ${package}; add it before you pass this build on.")
    continue()
  endif()
  file(READ /usr/share/doc/${package}/copyright text)
  file(WRITE ${folder}/${package} "${text}")
  # Debian keeps the long licences, such as the LGPL, in one place. The LGPL builds on the GPL.
  string(REGEX MATCHALL "/usr/share/common-licenses/[-.A-Za-z0-9]*[A-Za-z0-9]" commons "${text}")
  foreach(common ${commons})
    if(EXISTS ${common})
      file(READ ${common} text)
      get_filename_component(name ${common} NAME)
      file(WRITE ${folder}/common-licenses/${name} "${text}")
    endif()
  endforeach()
  execute_process(COMMAND ${dpkg_query} --show [[--showformat=${source:Package}=${source:Version}\n]] ${package}
                  OUTPUT_VARIABLE source)
  string(APPEND sources "apt-get source ${source}")
endforeach()
file(WRITE ${folder}/SOURCES "${sources}")
