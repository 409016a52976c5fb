cmake_minimum_required(VERSION 4.4)
project(example CXX)

# An installed novikoff, or with -DNOVIKOFF_GIT=URL one that is fetched and built here.
if(NOVIKOFF_GIT)
  include(FetchContent)
  FetchContent_Declare(novikoff GIT_REPOSITORY ${NOVIKOFF_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(novikoff)
else()
  find_package(novikoff 0.1 REQUIRED)
endif()

add_executable(example main.cc)
target_link_libraries(example PRIVATE novikoff::novikoff)
add_executable(loans loans.cc)
target_link_libraries(loans PRIVATE novikoff::novikoff)
