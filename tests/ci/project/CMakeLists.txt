# A team's library, as far as the example jobs see it.
cmake_minimum_required(VERSION 3.22)
project(library NONE)
file(COPY my-bench copy.nvbench DESTINATION ${PROJECT_BINARY_DIR})
