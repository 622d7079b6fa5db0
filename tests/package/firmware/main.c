#include <pzsim/zone.h>
#include <stdio.h>

extern const char from_script[] __attribute__((weak));

int main(void) {
    pz_mt_word(0, 7, 1);
    printf("word %d, symbol %d\n", (int)pz_mf_word(0, 1), (int)(uintptr_t)from_script);
    return 0;
}
