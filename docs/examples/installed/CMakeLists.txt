# Builds the examples against an installed ulpgate.
cmake_minimum_required(VERSION 3.22)
project(installed LANGUAGES CXX)

find_package(ulpgate 0.1 REQUIRED)

enable_testing()
add_subdirectory(.. examples)
