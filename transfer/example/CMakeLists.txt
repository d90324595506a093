cmake_minimum_required(VERSION 3.25)
project(ring LANGUAGES CXX)

find_package(photofinish-transfer 0.1 REQUIRED)
find_package(MPI REQUIRED)

add_executable(ring main.cpp)
target_link_libraries(ring PRIVATE photofinish::transfer MPI::MPI_CXX)
