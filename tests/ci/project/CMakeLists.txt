# A team's library, as far as the example jobs see it. A story may add further programs.
cmake_minimum_required(VERSION 3.22)
project(library NONE)
file(GLOB programs *-bench)
file(COPY ${programs} DESTINATION ${PROJECT_BINARY_DIR})
