add_library(pzsim_intrinsics STATIC intrinsics.cpp)
target_link_libraries(pzsim_intrinsics PUBLIC pzsim_ir)

add_executable(pzsim-generate main.cpp manual.cpp)
set_target_properties(pzsim-generate PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(pzsim-generate PRIVATE pzsim_isa pzsim_intrinsics)

# The manual is committed, so that it can be read without a build. A test checks that it is current.
add_custom_target(manual
  COMMAND pzsim-generate manual zone "${PROJECT_SOURCE_DIR}/docs/zone-instructions.md"
  COMMAND pzsim-generate manual zone_mac "${PROJECT_SOURCE_DIR}/docs/zone-mac-instructions.md"
  COMMAND pzsim-generate manual lightweight "${PROJECT_SOURCE_DIR}/docs/lightweight-instructions.md")
