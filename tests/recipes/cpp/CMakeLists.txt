cmake_minimum_required(VERSION 3.13)
project(app CXX)
add_executable(app app.cpp)
