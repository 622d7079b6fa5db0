/* Constructors, exit handlers, assertions and the time. */
#include "../runtime.h"

#include <assert.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <sys/times.h>
#include <unistd.h>

typedef void handler(void);

/* A link script need not have these. */
#define ARRAY(name) extern handler *__##name##_array_start[] REPLACEABLE, *__##name##_array_end[] REPLACEABLE
ARRAY(init);
ARRAY(fini);

enum { MOST_EXIT_HANDLERS = 32 };
static handler* exit_handlers[MOST_EXIT_HANDLERS];
static size_t exit_handler_count;

int errno;

void __libc_init_array(void) {
    for (handler** next = __init_array_start; next != __init_array_end; next++) (*next)();
}

int atexit(handler* function) {
    if (exit_handler_count == MOST_EXIT_HANDLERS) return -1;
    exit_handlers[exit_handler_count++] = function;
    return 0;
}

REPLACEABLE void exit(int status) {
    while (exit_handler_count > 0) exit_handlers[--exit_handler_count]();
    for (handler** after = __fini_array_end; after != __fini_array_start; after--) after[-1]();
    _exit(status);
}

REPLACEABLE void abort(void) {
    _exit(128 + SIGABRT);
}

void pz_assertion_failed(const char* condition, const char* file, int line) {
    fprintf(stderr, "%s:%d: the assertion \"%s\" failed\n", file, line, condition);
    abort();
}

REPLACEABLE clock_t clock(void) {
    struct tms spent;
    return times(&spent);
}

REPLACEABLE time_t time(time_t* copy) {
    struct timeval now;
    gettimeofday(&now, NULL);
    if (copy != NULL) *copy = now.tv_sec;
    return now.tv_sec;
}
