/* LZ77 with hash chains, and back: byte loops with short, unpredictable trip counts. N is the number of texts. */
#include "runtime.h"

#ifndef N
#define N 100
#endif

enum { TEXT = 65535, WORDS = 512, HASH_BITS = 12, SHORTEST = 3, LONGEST = 127, TRIES = 16 };

static uint8_t text[TEXT + LONGEST], packed[2 * TEXT], unpacked[TEXT + LONGEST];
static uint16_t newest[1 << HASH_BITS], older[TEXT];

static void write_text(uint32_t* seed) {
    for (unsigned at = 0; at < TEXT;) {
        uint32_t word = (random32(seed) % WORDS & random32(seed)) + 1;
        for (unsigned length = 2 + word % 7; length > 0; length--) text[at++] = 'a' + random32(&word) % 26;
        text[at++] = ' ';
    }
}

static unsigned remember(unsigned at) {
    const uint32_t hash = (load_le32(text + at) << 8) * 0x9e3779b1U >> (32 - HASH_BITS);
    older[at] = newest[hash];
    newest[hash] = at;
    return older[at];
}

static NOINLINE unsigned pack(void) {
    unsigned size = 0;
    memset(newest, 0, sizeof newest);
    for (unsigned at = 0; at < TEXT;) {
        unsigned best = 0, source = 0;
        for (unsigned from = remember(at), tries = TRIES; from != 0 && tries > 0; from = older[from], tries--) {
            unsigned length = 0;
            while (length < LONGEST && at + length < TEXT && text[from + length] == text[at + length]) length++;
            if (length > best) {
                best = length;
                source = from;
            }
        }
        if (best < SHORTEST) {
            packed[size++] = text[at++];
            continue;
        }
        packed[size++] = 0x80 | best;
        packed[size++] = source;
        packed[size++] = source >> 8;
        for (at++; --best > 0; at++) remember(at);
    }
    return size;
}

static NOINLINE void unpack(unsigned size) {
    uint8_t* to = unpacked;
    for (const uint8_t* from = packed; from < packed + size; from++) {
        if (*from < 0x80) {
            *to++ = *from;
            continue;
        }
        const uint8_t* source = unpacked + (from[1] | from[2] << 8);
        for (unsigned length = *from & 0x7f; length > 0; length--) *to++ = *source++;
        from += 2;
    }
}

uint32_t workload(void) {
    uint32_t seed = 0x17c0ffee, sum = 0;
    for (int round = 0; round < N; round++) {
        write_text(&seed);
        const unsigned size = pack();
        unpack(size);
        for (unsigned at = 0; at < TEXT; at++) sum += unpacked[at] != text[at];
        sum = mix(sum, size);
    }
    return sum;
}
