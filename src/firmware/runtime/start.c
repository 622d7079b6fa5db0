/* Start-up with the C library. The ELF loader has already filled the data and cleared the rest. */
#include "runtime.h"

#include <stdlib.h>
#include <string.h>

/* A link script that stores the data elsewhere, as picolibc's does, defines these. */
extern char __data_source[] __attribute__((weak));
extern char __data_start[] __attribute__((weak));
extern char __data_size[] __attribute__((weak));

void __libc_init_array(void);
int main(int count, char** arguments);

void pz_start(uintptr_t* arguments) {
    uintptr_t none[2] = {0, 0};
    if (arguments == NULL) arguments = none;
    if (__data_source != NULL) memcpy(__data_start, __data_source, (size_t)__data_size);
    __libc_init_array();
    exit(main((int)arguments[0], (char**)&arguments[1]));
}
