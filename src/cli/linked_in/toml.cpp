// The compiled part of toml++, which distributions ship only as a shared library.
#define TOML_HEADER_ONLY 0
#define TOML_IMPLEMENTATION
#include <toml++/toml.h>
