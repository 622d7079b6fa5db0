# What is installed and packed: the program, one static and one shared library, the headers, and the files by which
# CMake and pkg-config find them. Every path in those is relative, so an install can be moved.
# Another target joins find_package(pzsim) with install(TARGETS ... EXPORT pzsim).

set(templates "${CMAKE_CURRENT_LIST_DIR}/package")
set(config_folder "${CMAKE_INSTALL_LIBDIR}/cmake/pzsim")

# Adds `target`, and the layers below it, to `layers`.
function(collect_layers target)
  get_target_property(below ${target} LINK_LIBRARIES)
  list(FILTER below INCLUDE REGEX "^pzsim_")
  foreach(layer IN LISTS below)
    collect_layers(${layer})
  endforeach()
  list(APPEND layers ${target})
  list(REMOVE_DUPLICATES layers)
  set(layers ${layers} PARENT_SCOPE)
endfunction()

# The program and both libraries are made of the same objects. Nothing may replace a function of theirs, so that
# position-independent code is optimised like any other.
set(layers "")
collect_layers(pzsim_library)
set_target_properties(${layers} PROPERTIES POSITION_INDEPENDENT_CODE ON)
set_property(TARGET ${layers} APPEND PROPERTY COMPILE_OPTIONS -fno-semantic-interposition)
list(TRANSFORM layers REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)

find_package(tomlplusplus REQUIRED)
set(dependencies fmt::fmt tomlplusplus::tomlplusplus elf ${CMAKE_DL_LIBS})
set(packages fmt tomlplusplus)
set(private_libraries "-lelf -ldl")
add_library(pzsim_static STATIC ${objects})
add_library(pzsim_shared SHARED ${objects})
if(PZSIM_JIT)
  find_package(asmjit REQUIRED)
  list(APPEND dependencies asmjit::asmjit)
  list(APPEND packages asmjit)
  string(APPEND private_libraries " -lasmjit -lpthread -lrt")
  target_sources(pzsim_shared PRIVATE "${templates}/asmjit_stderr.cpp")
  target_link_options(pzsim_shared PRIVATE LINKER:--wrap=stderr)
endif()
target_link_options(pzsim_shared PRIVATE LINKER:--exclude-libs,ALL,-Bsymbolic-functions,--no-undefined)
set_target_properties(pzsim_shared PROPERTIES EXPORT_NAME pzsim
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
set_target_properties(pzsim_static PROPERTIES EXPORT_NAME static)
set_target_properties(pzsim PROPERTIES EXPORT_NAME program)

# The headers alone, which is all that a plug-in needs.
add_library(pzsim_headers INTERFACE)
set_target_properties(pzsim_headers PROPERTIES EXPORT_NAME headers)
target_compile_features(pzsim_headers INTERFACE cxx_std_20)
target_include_directories(pzsim_headers INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")

foreach(library pzsim_static pzsim_shared)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME pzsim LINKER_LANGUAGE CXX
    ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
  target_link_libraries(${library} PUBLIC pzsim_headers PRIVATE ${dependencies})
endforeach()
add_custom_target(installable DEPENDS pzsim pzsim_static pzsim_shared)

# FetchContent's users get the same names.
add_library(pzsim::static ALIAS pzsim_static)
add_library(pzsim::headers ALIAS pzsim_headers)
add_executable(pzsim::program ALIAS pzsim)

install(TARGETS pzsim pzsim_headers pzsim_shared EXPORT pzsim)
install(TARGETS pzsim_static EXPORT pzsim-static)
install(EXPORT pzsim NAMESPACE pzsim:: FILE pzsim-targets.cmake DESTINATION "${config_folder}")
install(EXPORT pzsim-static NAMESPACE pzsim:: FILE static-targets.cmake DESTINATION "${config_folder}")
install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/pzsim" TYPE INCLUDE)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs/" "${PROJECT_SOURCE_DIR}/examples" TYPE DOC)
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" TYPE DOC RENAME copyright)

file(RELATIVE_PATH headers_from_libraries "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file("${templates}/pzsim.pc.in" package/pzsim.pc @ONLY)
configure_file("${templates}/pzsim-config.cmake.in" package/pzsim-config.cmake @ONLY)
write_basic_package_version_file(package/pzsim-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/package/pzsim.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
install(FILES "${PROJECT_BINARY_DIR}/package/pzsim-config.cmake" "${PROJECT_BINARY_DIR}/package/pzsim-config-version.cmake"
        DESTINATION "${config_folder}")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_CONTACT "The pzsim authors")
  set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # These two are loaded when first needed, so dpkg-shlibdeps can't see them.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libssl3, libdw1")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gcc-riscv64-unknown-elf, picolibc-riscv64-unknown-elf")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gcc-xtensa-lx106, picolibc-xtensa-lx106-elf, gcc-or1k-elf")
  include(CPack)
endif()
