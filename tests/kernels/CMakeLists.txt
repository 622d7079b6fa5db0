find_path(PZSIM_NIST_VECTORS ciphers/AES/ECB/ECBGFSbox128.rsp PATHS /usr/lib/python3/dist-packages/cryptography_vectors
          DOC "The folder cryptography_vectors of the package python3-cryptography-vectors")

pzsim_add_tests(kernels
  SOURCES
    commands_test.cpp
    leaks_test.cpp
    lightweight_test.cpp
    public_key_test.cpp
    vectors_test.cpp
  LIBRARIES pzsim_tables)
target_compile_definitions(kernels_tests PRIVATE PZSIM_NIST_VECTORS="${PZSIM_NIST_VECTORS}")
