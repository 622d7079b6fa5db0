/* Control flow: a recursive quicksort, a heapsort through a comparison
 * callback, and a stack bytecode interpreter with a switch, calls and returns.
 * N is the number of rounds; each works on new random data. */
#include "runtime.h"

#ifndef N
#define N 600
#endif

enum { QUICK_ITEMS = 4096, HEAP_ITEMS = 1024, PROGRAM_RUNS = 16 };

static uint32_t items[QUICK_ITEMS];

static inline void swap(uint32_t* a, uint32_t* b) {
    uint32_t t = *a;
    *a = *b;
    *b = t;
}

static void insertion_sort(uint32_t* v, int count) {
    for (int i = 1; i < count; i++) {
        uint32_t x = v[i];
        int j = i;
        for (; j > 0 && v[j - 1] > x; j--) v[j] = v[j - 1];
        v[j] = x;
    }
}

static NOINLINE void quick_sort(uint32_t* v, int count) {
    if (count <= 8) {
        insertion_sort(v, count);
        return;
    }
    uint32_t pivot = v[(count - 1) / 2];
    int low = -1, high = count;
    for (;;) {
        while (v[++low] < pivot) continue;
        while (v[--high] > pivot) continue;
        if (low >= high) break;
        swap(&v[low], &v[high]);
    }
    quick_sort(v, high + 1);
    quick_sort(v + high + 1, count - high - 1);
}

typedef int (*Less)(uint32_t, uint32_t);

static int less_signed(uint32_t a, uint32_t b) {
    return (int32_t)a < (int32_t)b;
}

static int less_low_byte_first(uint32_t a, uint32_t b) {
    return (a & 0xff) != (b & 0xff) ? (a & 0xff) < (b & 0xff) : a < b;
}

static NOINLINE void sift_down(uint32_t* v, int root, int count, Less less) {
    for (int child; (child = 2 * root + 1) < count; root = child) {
        if (child + 1 < count && less(v[child], v[child + 1])) child++;
        if (!less(v[root], v[child])) break;
        swap(&v[root], &v[child]);
    }
}

static void heap_sort(uint32_t* v, int count, Less less) {
    for (int root = count / 2 - 1; root >= 0; root--) sift_down(v, root, count, less);
    while (--count > 0) {
        swap(&v[0], &v[count]);
        sift_down(v, 0, count, less);
    }
}

/* PUSH to CALL take a one-byte operand. GET and SET address the current frame,
 * whose slot 0 is the function's one argument. CALL takes a function number;
 * jumps count from the start of their function. */
enum { PUSH, GET, SET, JUMP, JUMP_IF_ZERO, CALL, RETURN, DUP, ADD, SUB, MUL, MOD, AND, XOR, SHIFT_RIGHT, LESS };
enum { MAIN, FIBONACCI, COLLATZ, GCD };

/* main(x) = (fibonacci(8 + (x & 3)) + collatz((x >> 17) + 1)) ^ gcd(x) */
static const uint8_t main_code[] = {
    GET,         0,    PUSH, 3,   AND,  PUSH,    8,   ADD, CALL, FIBONACCI, GET, 0,   PUSH,   17,
    SHIFT_RIGHT, PUSH, 1,    ADD, CALL, COLLATZ, ADD, GET, 0,    CALL,      GCD, XOR, RETURN,
};

static const uint8_t fibonacci_code[] = {
    /*  0 */ GET, 0, PUSH, 2, LESS, JUMP_IF_ZERO, 10,        GET, 0,      RETURN,
    /* 10 */ GET, 0, PUSH, 1, SUB,  CALL,         FIBONACCI,
    /* 17 */ GET, 0, PUSH, 2, SUB,  CALL,         FIBONACCI, ADD, RETURN,
};

/* The number of 3x + 1 steps from the argument to 1, counted in slot 1. */
static const uint8_t collatz_code[] = {
    /*  0 */ PUSH,
    0,
    /*  2 */ GET,
    0,
    PUSH,
    1,
    SUB,
    JUMP_IF_ZERO,
    37,
    /*  9 */ PUSH,
    1,
    ADD,
    GET,
    0,
    DUP,
    PUSH,
    1,
    AND,
    JUMP_IF_ZERO,
    30,
    /* 20 */ PUSH,
    3,
    MUL,
    PUSH,
    1,
    ADD,
    SET,
    0,
    JUMP,
    2,
    /* 30 */ PUSH,
    1,
    SHIFT_RIGHT,
    SET,
    0,
    JUMP,
    2,
    /* 37 */ RETURN,
};

/* Euclid's algorithm on x and x x >> 3. */
static const uint8_t gcd_code[] = {
    /*  0 */ GET,
    0,
    DUP,
    MUL,
    PUSH,
    3,
    SHIFT_RIGHT,
    /*  7 */ DUP,
    JUMP_IF_ZERO,
    23,
    /* 10 */ GET,
    0,
    GET,
    1,
    MOD,
    GET,
    1,
    SET,
    0,
    SET,
    1,
    JUMP,
    7,
    /* 23 */ GET,
    0,
    RETURN,
};

static const uint8_t* const functions[] = {
    main_code,
    fibonacci_code,
    collatz_code,
    gcd_code,
};

/* Runs one function on the argument in frame[0] and returns its result. */
static NOINLINE uint32_t interpret(const uint8_t* code, uint32_t* frame) {
    const uint8_t* pc = code;
    uint32_t* top = frame;

    for (;;) {
        switch (*pc++) {
        case PUSH: *++top = *pc++; break;
        case GET: *++top = frame[*pc++]; break;
        case SET: frame[*pc++] = *top--; break;
        case JUMP: pc = code + *pc; break;
        case JUMP_IF_ZERO: pc = *top-- ? pc + 1 : code + *pc; break;
        case CALL: *top = interpret(functions[*pc++], top); break;
        case RETURN: return *top;
        case DUP:
            top++;
            top[0] = top[-1];
            break;
        case ADD:
            top--;
            top[0] += top[1];
            break;
        case SUB:
            top--;
            top[0] -= top[1];
            break;
        case MUL:
            top--;
            top[0] *= top[1];
            break;
        case MOD:
            top--;
            top[0] %= top[1];
            break;
        case AND:
            top--;
            top[0] &= top[1];
            break;
        case XOR:
            top--;
            top[0] ^= top[1];
            break;
        case SHIFT_RIGHT:
            top--;
            top[0] >>= top[1];
            break;
        case LESS:
            top--;
            top[0] = top[0] < top[1];
            break;
        }
    }
}

uint32_t workload(void) {
    uint32_t stack[64], seed = 0x0b4a2c41, sum = 0;

    for (int round = 0; round < N; round++) {
        for (int i = 0; i < QUICK_ITEMS; i++) items[i] = random32(&seed);
        quick_sort(items, QUICK_ITEMS);
        for (int i = 0; i < QUICK_ITEMS; i++) sum = mix(sum, items[i]);

        for (int i = 0; i < HEAP_ITEMS; i++) items[i] = random32(&seed);
        heap_sort(items, HEAP_ITEMS, round & 1 ? less_signed : less_low_byte_first);
        for (int i = 0; i < HEAP_ITEMS; i++) sum = mix(sum, items[i]);

        for (int i = 0; i < PROGRAM_RUNS; i++) {
            stack[0] = random32(&seed);
            sum = mix(sum, interpret(functions[MAIN], stack));
        }
    }
    return sum;
}
