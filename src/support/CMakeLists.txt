add_library(pzsim_support STATIC
  arena.cpp
  escaping.cpp
  grid.cpp
  input_file.cpp
  mapping.cpp
  output_file.cpp
  text.cpp)
target_include_directories(pzsim_support PUBLIC .. ../../include)
target_link_libraries(pzsim_support PUBLIC fmt::fmt)
