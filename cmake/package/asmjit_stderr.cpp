// Debian's static asmjit is built for programs: it reaches `stderr` by a fixed distance, which a shared library can't.
// The linker's --wrap sends it to this copy instead.
#include <cstdio>

extern "C" {
extern FILE* const real_stderr asm("__real_stderr");
[[gnu::visibility("hidden")]] extern FILE* const nearby_stderr asm("__wrap_stderr");
FILE* const nearby_stderr = real_stderr;
}
