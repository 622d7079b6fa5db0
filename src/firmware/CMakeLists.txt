# Guest code. Libraries stand before the images that link them.
include(${PROJECT_SOURCE_DIR}/cmake/Firmware.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/KernelSizes.cmake)

add_subdirectory(runtime)
add_subdirectory(crypto)
add_subdirectory(b233)
add_subdirectory(kernels)
add_subdirectory(workloads)
