# Targets for the libraries that ship no CMake package. The installed package reads this file too.
function(novikoff_import name header)
  find_path(NOVIKOFF_${name}_INCLUDE_DIR ${header})
  find_library(NOVIKOFF_${name}_LIBRARY ${name})
  if(NOT NOVIKOFF_${name}_INCLUDE_DIR OR NOT NOVIKOFF_${name}_LIBRARY)
    return()
  endif()
  set(NOVIKOFF_${name}_FOUND TRUE PARENT_SCOPE)
  if(NOT TARGET novikoff::${name})
    add_library(novikoff::${name} UNKNOWN IMPORTED)
    set_target_properties(
      novikoff::${name} PROPERTIES IMPORTED_LOCATION "${NOVIKOFF_${name}_LIBRARY}"
                                   INTERFACE_INCLUDE_DIRECTORIES "${NOVIKOFF_${name}_INCLUDE_DIR}")
  endif()
endfunction()

novikoff_import(gmp gmpxx.h)
novikoff_import(utf8proc utf8proc.h)
