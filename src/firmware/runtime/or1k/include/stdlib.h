#pragma once

#include <stddef.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 0x7fffffff

__attribute__((noreturn)) void exit(int status);
__attribute__((noreturn)) void abort(void);
int atexit(void (*function)(void));

void* malloc(size_t size);
void* calloc(size_t count, size_t size);
void* realloc(void* bytes, size_t size);
void free(void* bytes);

unsigned long long strtoull(const char* text, char** end, int base);
long long strtoll(const char* text, char** end, int base);
unsigned long strtoul(const char* text, char** end, int base);
long strtol(const char* text, char** end, int base);
int atoi(const char* text);
long atol(const char* text);

int abs(int number);
long labs(long number);
int rand(void);
void srand(unsigned seed);
void qsort(void* items, size_t count, size_t size, int (*compare)(const void*, const void*));
