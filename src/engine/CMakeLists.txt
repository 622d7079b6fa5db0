add_library(pzsim_engine STATIC
  engine.cpp
  reference/interpreter.cpp
  reference/reference_engine.cpp
  reference/trap_text.cpp)
target_link_libraries(pzsim_engine PUBLIC pzsim_machine)
