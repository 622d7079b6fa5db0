/* The three standard streams. They have no buffers, so that a fault loses no output. */
#include "runtime.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static ssize_t transfer(enum semihosting_operation operation, int descriptor, const void* bytes, size_t size) {
    static uintptr_t handles[3];
    if (descriptor < 0 || descriptor > STDERR_FILENO || (descriptor == STDIN_FILENO) != (operation == SEMIHOST_READ)) {
        errno = EBADF;
        return -1;
    }
    if (handles[descriptor] == 0) {
        /* Modes 0, 4 and 8 of ":tt" are the three streams. */
        uintptr_t console[] = {(uintptr_t) ":tt", 4 * (uintptr_t)descriptor, 3};
        handles[descriptor] = pz_semihost(SEMIHOST_OPEN, console);
    }
    uintptr_t block[] = {handles[descriptor], (uintptr_t)bytes, size};
    return (ssize_t)(size - pz_semihost(operation, block));
}

REPLACEABLE ssize_t read(int descriptor, void* bytes, size_t size) {
    return transfer(SEMIHOST_READ, descriptor, bytes, size);
}

REPLACEABLE ssize_t write(int descriptor, const void* bytes, size_t size) {
    return transfer(SEMIHOST_WRITE, descriptor, bytes, size);
}

static int get(FILE* stream __attribute__((unused))) {
    unsigned char letter = 0;
    return read(STDIN_FILENO, &letter, 1) == 1 ? letter : _FDEV_EOF;
}

static int put(char letter, FILE* stream) {
    return write(stream == stderr ? STDERR_FILENO : STDOUT_FILENO, &letter, 1) == 1 ? (unsigned char)letter : _FDEV_ERR;
}

static FILE input = FDEV_SETUP_STREAM(NULL, get, NULL, _FDEV_SETUP_READ);
static FILE output = FDEV_SETUP_STREAM(put, NULL, NULL, _FDEV_SETUP_WRITE);
static FILE errors = FDEV_SETUP_STREAM(put, NULL, NULL, _FDEV_SETUP_WRITE);

REPLACEABLE FILE* const stdin = &input;
REPLACEABLE FILE* const stdout = &output;
REPLACEABLE FILE* const stderr = &errors;
