/* The three standard streams. They have the form of picolibc's, so that one console serves all cores. */
#pragma once

#include <stdarg.h>
#include <stddef.h>

typedef struct pz_stream {
    int (*put)(char letter, struct pz_stream* stream);
    int (*get)(struct pz_stream* stream);
    int has_ended;
} FILE;

#define FDEV_SETUP_STREAM(put, get, flush, mode)                                                                       \
    { put, get, 0 }
#define EOF (-1)
#define _FDEV_EOF EOF
#define _FDEV_ERR EOF

extern FILE* const stdin;
extern FILE* const stdout;
extern FILE* const stderr;

int printf(const char* format, ...);
int fprintf(FILE* stream, const char* format, ...);
int sprintf(char* text, const char* format, ...);
int snprintf(char* text, size_t size, const char* format, ...);
int vprintf(const char* format, va_list arguments);
int vfprintf(FILE* stream, const char* format, va_list arguments);
int vsnprintf(char* text, size_t size, const char* format, va_list arguments);

int fputc(int letter, FILE* stream);
int putchar(int letter);
int fputs(const char* text, FILE* stream);
int puts(const char* text);
size_t fwrite(const void* items, size_t size, size_t count, FILE* stream);
int fflush(FILE* stream);

int fgetc(FILE* stream);
int getchar(void);
char* fgets(char* text, int size, FILE* stream);
size_t fread(void* items, size_t size, size_t count, FILE* stream);
int feof(FILE* stream);

#define putc fputc
#define getc fgetc
