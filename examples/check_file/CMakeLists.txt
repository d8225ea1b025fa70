cmake_minimum_required(VERSION 4.4)
project(check_file LANGUAGES CXX)

find_package(flatproof 0.2 REQUIRED)
add_executable(check_file main.cpp)
target_link_libraries(check_file PRIVATE flatproof::engine)
