/* <stdio.h>, apart from the formats. */
#include "../runtime.h"

#include <stdio.h>

int fputc(int letter, FILE* stream) {
    return stream->put != NULL ? stream->put((char)letter, stream) : EOF;
}

REPLACEABLE int putchar(int letter) {
    return fputc(letter, stdout);
}

int fputs(const char* text, FILE* stream) {
    while (*text != '\0')
        if (fputc(*text++, stream) == EOF) return EOF;
    return 0;
}

REPLACEABLE int puts(const char* text) {
    return fputs(text, stdout) == EOF ? EOF : fputc('\n', stdout);
}

size_t fwrite(const void* items, size_t size, size_t count, FILE* stream) {
    size_t done = 0;
    while (done < size * count && fputc(((const char*)items)[done], stream) != EOF) done++;
    return size == 0 ? 0 : done / size;
}

int fflush(FILE* stream __attribute__((unused))) {
    return 0;
}

int fgetc(FILE* stream) {
    const int letter = stream->get != NULL ? stream->get(stream) : EOF;
    stream->has_ended = letter == EOF;
    return letter;
}

REPLACEABLE int getchar(void) {
    return fgetc(stdin);
}

char* fgets(char* text, int size, FILE* stream) {
    int length = 0;
    for (int letter = 0; length + 1 < size && letter != '\n' && (letter = fgetc(stream)) != EOF;)
        text[length++] = (char)letter;
    if (length == 0 && size != 1) return NULL;
    text[length] = '\0';
    return text;
}

size_t fread(void* items, size_t size, size_t count, FILE* stream) {
    size_t done = 0;
    for (int letter; done < size * count && (letter = fgetc(stream)) != EOF;) ((char*)items)[done++] = (char)letter;
    return size == 0 ? 0 : done / size;
}

int feof(FILE* stream) {
    return stream->has_ended;
}
