# pzsim_embed(TARGET FUNCTION FILE...) builds files into a target. They are found through
#   std::span<const pzsim::EmbeddedFile> pzsim::FUNCTION();
# in the order given, each under its name without folder or last extension.
function(pzsim_embed target function)
  set(data "")
  set(entries "")
  foreach(file IN LISTS ARGN)
    get_filename_component(name "${file}" NAME_WLE)
    string(MAKE_C_IDENTIFIER "pzsim_${function}_${name}" symbol)
    string(APPEND data "asm(R\"(.pushsection .rodata\n${symbol}: .incbin \"${file}\"\n${symbol}_end:\n.popsection)\");\n"
           "extern \"C\" [[gnu::visibility(\"hidden\")]] const char ${symbol}[], ${symbol}_end[];\n")
    string(APPEND entries "{\"${name}\", {${symbol}, ${symbol}_end}},\n")
  endforeach()
  set(source "${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp")
  file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT [[
#include "@PROJECT_SOURCE_DIR@/src/support/embedded_file.hpp"
#include <vector>
@data@
namespace pzsim {
std::span<const EmbeddedFile> @function@() {
    static const std::vector<EmbeddedFile> files{@entries@};
    return files;
}
}
]])
  set_source_files_properties("${source}" PROPERTIES OBJECT_DEPENDS "${ARGN}")
  target_sources(${target} PRIVATE "${source}")
endfunction()
