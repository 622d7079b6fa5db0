/* Checks where PZ_LOCAL objects and pz_zone_call's stack lie. The test defines LOWEST and HIGHEST. */
#include <assert.h>
#include <pzsim/firmware.h>
#include <stdlib.h>

#ifndef LOWEST
#define LOWEST 0
#define HIGHEST 0
#endif

static PZ_LOCAL volatile int depth_left = 3;
static PZ_LOCAL const char name[] = "constant";
static PZ_LOCAL volatile char zeroed[100];

static int inside(const volatile void* object) {
    return (uintptr_t)object >= LOWEST && (uintptr_t)object <= HIGHEST;
}

static void descend(void* outer) {
    volatile int mine = depth_left--;
    assert(inside(&mine));
    assert(outer == NULL || (uintptr_t)&mine < (uintptr_t)outer);
    const int kept = mine;
    if (depth_left > 0) pz_zone_call(descend, (void*)&mine);
    assert(mine == kept);
}

int main(void) {
    assert(inside(&depth_left) && inside(name) && inside(&zeroed[99]));
    assert(*(const volatile char*)&name[7] == 't' && zeroed[99] == 0);
    char* volatile block = malloc(200);
    for (int n = 0; n < 200; ++n) block[n] = 9;
    pz_secret(block, 200);
    pz_public(block, 200);
    pz_zone_call(descend, NULL);
    assert(depth_left == 0 && zeroed[0] == 0 && block[199] == 9);
    return 0;
}
