/* Start-up for the images that are built into pzsim: no arguments, constructors or exit handlers. */
#include "runtime.h"

#include <unistd.h>

int main(void);

void pz_start(uintptr_t* arguments __attribute__((unused))) {
    _exit(main());
}
