/* malloc() and its kin, by first fit. Blocks lie end to end from the heap's start, and free ones merge when passed. */
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct block {
    size_t units; /* of sizeof(block), this header included */
    size_t is_free;
} block;

extern block __heap_start[], __heap_end[];
static block* top = __heap_start;
static block* first_free = __heap_start; /* none before it is free */

static block* find_room(size_t units) {
    while (first_free < top && !first_free->is_free) first_free += first_free->units;
    for (block* at = first_free; at < top; at += at->units) {
        if (!at->is_free) continue;
        while (at + at->units < top && at[at->units].is_free) at->units += at[at->units].units;
        if (at + at->units == top) {
            top = at;
            break;
        }
        if (at->units > units) at[units] = (block){at->units - units, 1};
        if (at->units >= units) return at;
    }
    if (units > ((uintptr_t)__heap_end - (uintptr_t)top) / sizeof(block)) return NULL;
    top += units;
    return top - units;
}

void* malloc(size_t size) {
    const size_t units = 1 + size / sizeof(block) + (size % sizeof(block) != 0);
    block* found = find_room(units);
    if (found == NULL) return errno = ENOMEM, NULL;
    *found = (block){units, 0};
    return found + 1;
}

void free(void* bytes) {
    if (bytes == NULL) return;
    block* freed = (block*)bytes - 1;
    freed->is_free = 1;
    if (freed < first_free) first_free = freed;
}

void* calloc(size_t count, size_t size) {
    size_t total;
    if (__builtin_mul_overflow(count, size, &total)) return errno = ENOMEM, NULL;
    void* bytes = malloc(total);
    return bytes == NULL ? NULL : memset(bytes, 0, total);
}

void* realloc(void* bytes, size_t size) {
    if (bytes == NULL) return malloc(size);
    const size_t held = (((block*)bytes)[-1].units - 1) * sizeof(block);
    if (size <= held) return bytes;
    void* moved = malloc(size);
    if (moved == NULL) return NULL;
    memcpy(moved, bytes, held);
    free(bytes);
    return moved;
}
