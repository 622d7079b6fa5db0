pkg_check_modules(gmpxx REQUIRED IMPORTED_TARGET gmpxx)
pzsim_add_tests(zone SOURCES instructions_test.cpp LIBRARIES pzsim_isa PkgConfig::gmpxx)

foreach(extension zone zone_mac lightweight)
  string(REPLACE _ - page ${extension})
  add_test(NAME "${extension}: the instruction manual is current" COMMAND sh -c
    "\"$0\" manual ${extension} /dev/stdout | diff \"$1\" - || { echo 'build the target manual'; exit 1; }"
    $<TARGET_FILE:pzsim-generate> "${PROJECT_SOURCE_DIR}/docs/${page}-instructions.md")
endforeach()
