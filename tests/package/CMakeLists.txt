pzsim_add_project_test("the libraries link through find_package and pkg-config" tests/package/host)
foreach(core IN LISTS PZSIM_GUEST_CORES)
  pzsim_add_project_test("firmware builds with the ${core} toolchain file" tests/package/firmware
                         "-DCMAKE_TOOLCHAIN_FILE=${PZSIM_TEST_PREFIX}/share/pzsim/${core}/toolchain.cmake")
endforeach()
