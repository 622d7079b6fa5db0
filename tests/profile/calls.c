/* Every way from one function to another, often enough to be translated. With -DTICKING, a timer interrupts it all. */
#include <pzsim/trap.h>

#define KEEP __attribute__((noipa))
#define NO_TAIL_CALL() __asm__ volatile("")

enum { ROUNDS = 300 };
static volatile unsigned sink;

KEEP void leaf(unsigned n) {
    for (unsigned i = 0; i < n % 5; ++i) sink += i;
}

KEEP void tail_caller(unsigned n) {
    leaf(n + 1);
}

static void (*volatile pointer)(unsigned) = tail_caller;

KEEP void pointer_tail_caller(unsigned n) {
    pointer(n);
}

KEEP void recurse(unsigned depth) {
    if (depth > 0) recurse(depth - 1);
    leaf(depth);
    NO_TAIL_CALL();
}

KEEP void pong(unsigned depth);

KEEP void ping(unsigned depth) {
    if (depth > 0) pong(depth - 1);
    pointer(depth);
    NO_TAIL_CALL();
}

KEEP void pong(unsigned depth) {
    if (depth > 0) ping(depth - 1);
    NO_TAIL_CALL();
}

KEEP void choose(unsigned n) {
    switch (n % 8) {
    case 0: sink += 3; break;
    case 1: sink ^= n; break;
    case 2: leaf(n); break;
    case 3: sink -= 9; break;
    case 4: sink <<= 1; break;
    case 5: sink |= 64; break;
    case 6: sink &= n; break;
    default: sink = 1;
    }
    NO_TAIL_CALL();
}

static void* escape[5];

KEEP void throw_from(unsigned depth) {
    if (depth == 0) __builtin_longjmp(escape, 1);
    throw_from(depth - 1);
    NO_TAIL_CALL();
}

KEEP void after_catch(void) {
    ++sink;
}

KEEP void catcher(unsigned depth) {
    if (__builtin_setjmp(escape) == 0) throw_from(depth);
    after_catch();
    NO_TAIL_CALL();
}

KEEP pz_frame* on_tick(pz_frame* frame, pz_trap_cause cause) {
    static unsigned ticks;
    if (cause == PZ_TIMER) pz_timer_start(900 + ++ticks * 37 % 128);
    return frame;
}

KEEP void work(void) {
    for (unsigned n = 0; n < ROUNDS; ++n) {
        tail_caller(n);
        pointer_tail_caller(n);
        recurse(3);
        ping(4);
        choose(n);
        catcher(2);
#ifdef TICKING
        pz_system_call();
#endif
    }
}

int main(void) {
#ifdef TICKING
    pz_trap_install(on_tick);
    pz_timer_start(100);
#endif
    work();
    return 0;
}
