# Builds the examples against the revision ULPGATE_TAG of the git repository at ULPGATE_URL.
cmake_minimum_required(VERSION 3.22)
project(fetched LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(ulpgate GIT_REPOSITORY ${ULPGATE_URL} GIT_TAG ${ULPGATE_TAG})
FetchContent_MakeAvailable(ulpgate)

enable_testing()
add_subdirectory(.. examples)
