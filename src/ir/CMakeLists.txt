add_library(pzsim_ir STATIC
  alignment.cpp
  bytecode.cpp
  decoder.cpp
  encoding.cpp
  instruction_set.cpp
  recorder.cpp
  register_map.cpp
  simplify.cpp)
target_link_libraries(pzsim_ir PUBLIC pzsim_support)
