/* No C library comes with OpenRISC's compiler, so the files libc_*.c supply a small one. This is <string.h>. */
#include "../runtime.h"

#include <string.h>

typedef uint32_t __attribute__((may_alias)) word;

REPLACEABLE void* memcpy(void* to, const void* from, size_t size) {
    uint8_t* out = to;
    const uint8_t* in = from;
    if (((uintptr_t)to | (uintptr_t)from) % sizeof(word) == 0)
        for (; size >= sizeof(word); size -= sizeof(word), out += sizeof(word), in += sizeof(word))
            *(word*)out = *(const word*)in;
    while (size-- > 0) *out++ = *in++;
    return to;
}

REPLACEABLE void* memmove(void* to, const void* from, size_t size) {
    uint8_t* out = to;
    const uint8_t* in = from;
    const int runs_backwards = (uintptr_t)to - (uintptr_t)from < size;
    for (size_t n = 0; n < size; n++) {
        const size_t at = runs_backwards ? size - 1 - n : n;
        out[at] = in[at];
    }
    return to;
}

REPLACEABLE void* memset(void* to, int byte, size_t size) {
    uint8_t* out = to;
    if ((uintptr_t)to % sizeof(word) == 0)
        for (; size >= sizeof(word); size -= sizeof(word), out += sizeof(word))
            *(word*)out = (uint8_t)byte * 0x01010101U;
    while (size-- > 0) *out++ = (uint8_t)byte;
    return to;
}

REPLACEABLE int memcmp(const void* left, const void* right, size_t size) {
    for (const uint8_t *a = left, *b = right; size-- > 0; a++, b++)
        if (*a != *b) return *a - *b;
    return 0;
}

REPLACEABLE void* memchr(const void* bytes, int byte, size_t size) {
    for (const uint8_t* at = bytes; size-- > 0; at++)
        if (*at == (uint8_t)byte) return (void*)at;
    return NULL;
}

REPLACEABLE size_t strnlen(const char* text, size_t most) {
    size_t length = 0;
    while (length < most && text[length] != '\0') length++;
    return length;
}

REPLACEABLE size_t strlen(const char* text) {
    return strnlen(text, PTRDIFF_MAX);
}

REPLACEABLE int strncmp(const char* left, const char* right, size_t most) {
    for (; most > 0; most--, left++, right++)
        if (*left != *right || *left == '\0') return (uint8_t)*left - (uint8_t)*right;
    return 0;
}

REPLACEABLE int strcmp(const char* left, const char* right) {
    return strncmp(left, right, PTRDIFF_MAX);
}

REPLACEABLE char* stpcpy(char* to, const char* from) {
    while ((*to = *from++) != '\0') to++;
    return to;
}

REPLACEABLE char* strcpy(char* to, const char* from) {
    stpcpy(to, from);
    return to;
}

REPLACEABLE char* strncpy(char* to, const char* from, size_t size) {
    for (size_t n = 0; n < size; n++) to[n] = *from != '\0' ? *from++ : *from;
    return to;
}

REPLACEABLE char* strcat(char* to, const char* from) {
    stpcpy(to + strlen(to), from);
    return to;
}

REPLACEABLE char* strchr(const char* text, int letter) {
    return memchr(text, letter, strlen(text) + 1);
}

REPLACEABLE char* strrchr(const char* text, int letter) {
    for (size_t n = strlen(text) + 1; n-- > 0;)
        if (text[n] == (char)letter) return (char*)text + n;
    return NULL;
}

REPLACEABLE char* strstr(const char* text, const char* part) {
    for (const size_t length = strlen(part); strncmp(text, part, length) != 0; text++)
        if (*text == '\0') return NULL;
    return (char*)text;
}
