#pragma once

#include <stddef.h>

typedef int ssize_t;
typedef int pid_t;

#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2

ssize_t read(int descriptor, void* bytes, size_t size);
ssize_t write(int descriptor, const void* bytes, size_t size);
__attribute__((noreturn)) void _exit(int status);
