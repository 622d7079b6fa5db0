# The instruction sets see the public headers and nothing of src/.
add_library(pzsim_isa STATIC
  rv32/base.cpp
  rv32/compressed.cpp
  rv32/core.cpp
  rv32/csr.cpp
  rv32/multiply.cpp
  rv32/system.cpp
  xtensa/computation.cpp
  xtensa/control.cpp
  xtensa/core.cpp
  xtensa/density.cpp
  xtensa/special_registers.cpp
  xtensa/system.cpp
  zone/zone.cpp)
target_include_directories(pzsim_isa PUBLIC . ../include)
