# cmake -DFOLDER=... -P fetch_spike.cmake takes the pinned Spike out of its Python package, as FOLDER/spike. The program
# needs no Python, so the same package serves every version of it.
set(requirements "${CMAKE_CURRENT_LIST_DIR}/requirements.txt")
file(LOCK "${FOLDER}" DIRECTORY) # tests run side by side

if("${requirements}" IS_NEWER_THAN "${FOLDER}/spike")
  set(download "${FOLDER}/download")
  execute_process(
    COMMAND python3 -m pip download --no-deps --only-binary :all: --python-version 3.11 --platform manylinux2014_x86_64
            --require-hashes --dest "${download}" -r "${requirements}"
    COMMAND_ERROR_IS_FATAL ANY)
  file(GLOB package "${download}/*.whl")
  file(ARCHIVE_EXTRACT INPUT "${package}" DESTINATION "${download}" PATTERNS riscv/data/bin/spike)
  file(RENAME "${download}/riscv/data/bin/spike" "${FOLDER}/spike")
  file(CHMOD "${FOLDER}/spike" PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  file(TOUCH "${FOLDER}/spike")
  file(REMOVE_RECURSE "${download}")
endif()
