# The instruction sets see the public headers and nothing of src/.
add_library(pzsim_isa STATIC
  lightweight/lightweight.cpp
  or1k/arithmetic.cpp
  or1k/core.cpp
  or1k/debugging.cpp
  or1k/special_registers.cpp
  or1k/system.cpp
  or1k/tick_timer.cpp
  or1k/transfers.cpp
  rv32/atomics.cpp
  rv32/base.cpp
  rv32/bit_manipulation.cpp
  rv32/compressed.cpp
  rv32/core.cpp
  rv32/crypto_bits.cpp
  rv32/csr.cpp
  rv32/debugging.cpp
  rv32/isa_string.cpp
  rv32/multiply.cpp
  rv32/scalar_crypto.cpp
  rv32/system.cpp
  sir10us/coprocessor.cpp
  sir10us/fields.cpp
  xtensa/computation.cpp
  xtensa/control.cpp
  xtensa/core.cpp
  xtensa/debugging.cpp
  xtensa/density.cpp
  xtensa/special_registers.cpp
  xtensa/system.cpp
  zone/zone.cpp
  zone_mac/zone_mac.cpp)
target_include_directories(pzsim_isa PUBLIC . ../include)
# Each file has a table of the same name.
set_target_properties(pzsim_isa PROPERTIES UNITY_BUILD OFF)
