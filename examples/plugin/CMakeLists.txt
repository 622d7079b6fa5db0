cmake_minimum_required(VERSION 3.22)
project(clmul LANGUAGES CXX)
find_package(pzsim 0.1 REQUIRED)

add_library(clmul MODULE clmul.cpp)
target_link_libraries(clmul PRIVATE pzsim::headers)
set(plugin --plugin $<TARGET_FILE:clmul>)

add_custom_command(OUTPUT base.elf clmul.elf ghash.tex DEPENDS clmul ghash.c VERBATIM
  COMMAND pzsim::program cc "${PROJECT_SOURCE_DIR}/ghash.c" -o base.elf
  COMMAND pzsim::program cc ${plugin} -DCLMUL "${PROJECT_SOURCE_DIR}/ghash.c" -o clmul.elf
  COMMAND pzsim::program compare ${plugin} base.elf clmul.elf --measure ghash --format latex > ghash.tex)
add_custom_target(table ALL DEPENDS ghash.tex)

enable_testing()
add_test(NAME "gives the published hash" COMMAND pzsim::program run ${plugin} clmul.elf)
set_tests_properties("gives the published hash" PROPERTIES PASS_REGULAR_EXPRESSION f38cbb1ad69223dcc3457ae5b6b0f885)
add_test(NAME "agrees with the base core" COMMAND pzsim::program compare ${plugin} base.elf clmul.elf --measure ghash)
add_test(NAME "leaks no secret" COMMAND pzsim::program check ${plugin} clmul.elf)
