add_library(pzsim_tables STATIC
  kernel.cpp
  kernels/curves.cpp
  kernels/field.cpp
  kernels/modexp.cpp
  kernels/symmetric.cpp
  oracles/field_element.cpp
  oracles/openssl.cpp
  oracles/pairing.cpp
  oracles/prime_curve.cpp
  runner.cpp
  values.cpp)

# Each shared library slows the start of every command. So GMP is static, and oracles/openssl.cpp loads libcrypto late.
find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
find_library(PZSIM_GMP NAMES libgmp.a gmp REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
target_include_directories(pzsim_tables PRIVATE "${OPENSSL_INCLUDE_DIR}")
target_link_libraries(pzsim_tables
  PUBLIC pzsim::pzsim pzsim_support "${PZSIM_GMP}"
  PRIVATE tomlplusplus::tomlplusplus Threads::Threads ${CMAKE_DL_LIBS})

get_property(images TARGET firmware-kit PROPERTY IMAGES)
pzsim_embed(pzsim_tables kernel_images ${images})
add_dependencies(pzsim_tables guest-images)

set(papers "${PROJECT_SOURCE_DIR}/benchmarks/papers")
pzsim_embed(pzsim_tables paper_files "${papers}/pairing-curves.toml")
