/* Loads and stores over 1 MiB: word and byte copies, pointer chasing around
 * one random cycle, and strided sums. N is the number of rounds. */
#include "runtime.h"

#ifndef N
#define N 300
#endif

enum {
    WORDS = 64 * 1024, /* two arrays of 256 KiB */
    NODES = 32 * 1024, /* 512 KiB with 32-bit pointers */
    BYTES_COPIED = 64 * 1024,
    CHASE_STEPS = 3 * NODES + 1
};

typedef struct Node {
    struct Node* next;
    uint32_t value;
    uint32_t visits;
    uint16_t weight;
    uint8_t tag;
} Node;

static uint32_t front[WORDS], back[WORDS];
static Node nodes[NODES];

/* The count must be a multiple of 4. */
static NOINLINE void copy_words(uint32_t* dst, const uint32_t* src, uint32_t count) {
    for (const uint32_t* end = src + count; src != end; src += 4, dst += 4) {
        uint32_t a = src[0], b = src[1], c = src[2], d = src[3];
        dst[0] = a;
        dst[1] = b;
        dst[2] = c;
        dst[3] = d;
    }
}

static NOINLINE void copy_bytes(uint8_t* dst, const uint8_t* src, uint32_t count) {
    while (count--) *dst++ = *src++;
}

/* Links all nodes into one cycle in random order. */
static void link_nodes(uint32_t* seed) {
    for (int i = 0; i < NODES; i++) {
        uint32_t r = random32(seed);
        nodes[i].next = &nodes[i];
        nodes[i].value = r;
        nodes[i].weight = r >> 7;
        nodes[i].tag = r >> 24;
    }
    for (int i = NODES - 1; i > 0; i--) {
        Node *other = &nodes[random32(seed) % i], *next = other->next;
        other->next = nodes[i].next;
        nodes[i].next = next;
    }
}

static NOINLINE uint32_t chase(Node* node) {
    uint32_t sum = 0;
    for (int i = 0; i < CHASE_STEPS; i++) {
        sum += (node->value ^ node->visits++) + node->weight - node->tag;
        node = node->next;
    }
    return sum;
}

/* Reads every word once, as the columns of a matrix `stride` words wide. */
static NOINLINE uint32_t strided_sum(const uint32_t* words, uint32_t stride) {
    uint32_t sum = 0;
    for (uint32_t start = 0; start < stride; start++) {
        uint32_t column = 0;
        for (uint32_t i = start; i < WORDS; i += stride) column += words[i];
        sum = mix(sum, column);
    }
    return sum;
}

uint32_t workload(void) {
    static const uint32_t strides[] = {1, 17, 256, 1031};
    uint32_t seed = 0x3e3041e5, sum = 0;

    link_nodes(&seed);
    for (int i = 0; i < WORDS; i++) front[i] = random32(&seed);

    for (int round = 0; round < N; round++) {
        uint32_t split = 4 * (random32(&seed) % (WORDS / 4));
        copy_words(back, front + split, WORDS - split);
        copy_words(back + WORDS - split, front, split);
        back[random32(&seed) % WORDS] ^= sum;
        copy_words(front, back, WORDS);
        copy_bytes((uint8_t*)back, (const uint8_t*)(front + split / 2), BYTES_COPIED);

        sum = mix(sum, chase(&nodes[sum % NODES]));
        for (int i = 0; i < 4; i++) sum = mix(sum, strided_sum(i & 1 ? front : back, strides[i]));
    }
    return sum;
}
