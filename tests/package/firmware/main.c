#ifndef __or1k__
#include <pzsim/zone.h>
#endif
#include <stdint.h>
#include <stdio.h>

extern const char from_script[] __attribute__((weak));

int main(void) {
    int word = 7;
#ifndef __or1k__
    pz_mt_word(0, word, 1);
    word = (int)pz_mf_word(0, 1);
#endif
    printf("word %d, symbol %d\n", word, (int)(uintptr_t)from_script);
    return 0;
}
