# Installs BUILD, moves the result to PREFIX, and fails if a file there names SOURCE or BUILD.
file(REMOVE_RECURSE "${PREFIX}" "${PREFIX}-before-moving")
execute_process(COMMAND "${CMAKE_COMMAND}" --install "${BUILD}" --prefix "${PREFIX}-before-moving"
                OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
file(RENAME "${PREFIX}-before-moving" "${PREFIX}")

# Debug information names the sources on purpose.
if(BUILD_TYPE STREQUAL Release)
  execute_process(COMMAND grep -rlF -e "${SOURCE}/" -e "${BUILD}" "${PREFIX}" RESULT_VARIABLE status OUTPUT_VARIABLE files)
  if(NOT status EQUAL 1)
    message(FATAL_ERROR "These files name a folder of the build:\n${files}")
  endif()
endif()
