add_library(pzsim_tables STATIC
  bundled_code.cpp
  comparison.cpp
  formula.cpp
  guest_run.cpp
  kernel.cpp
  kernels/b233.cpp
  kernels/curves.cpp
  kernels/field.cpp
  kernels/modexp.cpp
  kernels/symmetric.cpp
  kernels/x25519.cpp
  oracles/binary_curve.cpp
  oracles/field_element.cpp
  oracles/openssl.cpp
  oracles/pairing.cpp
  oracles/prime_curve.cpp
  paper.cpp
  parallel.cpp
  report.cpp
  reports/comparison_formats.cpp
  reports/html.cpp
  reports/layout.cpp
  reports/page.cpp
  reports/sweep_formats.cpp
  reports/text_formats.cpp
  runner.cpp
  sweep.cpp
  values.cpp
  workloads.cpp)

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
get_property(sizes TARGET firmware-kit PROPERTY KERNEL_SIZES)
pzsim_embed(pzsim_tables kernel_sizes ${sizes})
add_dependencies(pzsim_tables guest-images)

# For each core a file with the compiler on one line and the flags that shape the code on the next.
set(compilers "")
foreach(core IN LISTS PZSIM_GUEST_CORES)
  list(GET PZSIM_${core}_VARIANTS 0 variant)
  guest_compiler(${core} ${variant} flags)
  list(FILTER flags INCLUDE REGEX "^-[Ofm]")
  string(JOIN " " flags ${flags} ${PZSIM_CRYPTO_OPTIONS})
  cmake_path(GET PZSIM_${core}_GCC FILENAME compiler)
  file(CONFIGURE OUTPUT ${core}.txt CONTENT "${compiler} ${PZSIM_${core}_GCC_VERSION}\n${flags}")
  list(APPEND compilers "${CMAKE_CURRENT_BINARY_DIR}/${core}.txt")
endforeach()
pzsim_embed(pzsim_tables kernel_compilers ${compilers})

# In the order of the tables.
set(papers
  pairing-curves
  protected-zone
  tuned
  sir10us
  lightweight
  compare
)
list(TRANSFORM papers REPLACE ".+" "${PROJECT_SOURCE_DIR}/benchmarks/papers/\\0.toml")
pzsim_embed(pzsim_tables paper_files ${papers})
