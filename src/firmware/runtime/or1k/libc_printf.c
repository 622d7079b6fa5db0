/* The formats of C99, all but %a, %n and wide characters. */
#include "../runtime.h"
#include "libc_decimal.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* With no stream, it only counts. */
typedef struct output {
    FILE* stream;
    int length;
} output;

typedef struct conversion {
    bool to_left, with_zeros, is_alternate;
    const char* prefix;   /* a sign, or 0x */
    int width, precision; /* which is negative if there is none */
    int bytes;            /* of an integer */
    char letter;
} conversion;

static void put(output* out, char letter) {
    if (out->stream != NULL) fputc(letter, out->stream);
    out->length++;
}

static void repeat(output* out, char letter, int count) {
    while (count-- > 0) put(out, letter);
}

/* Puts all that precedes a body of that length, and returns the number of spaces that follow it. */
static int open_field(output* out, const conversion* how, int length) {
    const int room = how->width - (int)strlen(how->prefix) - length;
    if (!how->to_left && !how->with_zeros) repeat(out, ' ', room);
    for (const char* at = how->prefix; *at != '\0'; at++) put(out, *at);
    if (!how->to_left && how->with_zeros) repeat(out, '0', room);
    return how->to_left ? room : 0;
}

static void put_field(output* out, const conversion* how, int zeros, const char* text, int length) {
    const int after = open_field(out, how, zeros + length);
    repeat(out, '0', zeros);
    for (int n = 0; n < length; n++) put(out, text[n]);
    repeat(out, ' ', after);
}

static void put_integer(output* out, conversion* how, uint64_t value) {
    const bool is_hex = tolower(how->letter) == 'x' || how->letter == 'p';
    const unsigned base = is_hex ? 16 : how->letter == 'o' ? 8 : 10;
    if (is_hex && (how->letter == 'p' || (how->is_alternate && value != 0)))
        how->prefix = how->letter == 'X' ? "0X" : "0x";
    char digits[22];
    char* first = digits + sizeof digits;
    for (; value != 0; value /= base)
        *--first = (how->letter == 'X' ? "0123456789ABCDEF" : "0123456789abcdef")[value % base];
    const int length = (int)(digits + sizeof digits - first);
    int zeros = (how->precision < 0 ? 1 : how->precision) - length;
    if (zeros <= 0) zeros = base == 8 && how->is_alternate;
    if (how->precision >= 0) how->with_zeros = false;
    put_field(out, how, zeros, first, length);
}

static void put_decimal(output* out, const conversion* how, const decimal* number, bool has_exponent) {
    const int point = has_exponent ? 1 : number->point;
    for (int place = point > 0 ? 0 : point - 1; place < point; place++) put(out, digit_at(number, place));
    if (how->precision > 0 || how->is_alternate) put(out, '.');
    for (int n = 0; n < how->precision; n++) put(out, digit_at(number, point + n));
    if (!has_exponent) return;
    const int exponent = number->point - 1;
    put(out, isupper(how->letter) ? 'E' : 'e');
    put_integer(out, &(conversion){.prefix = exponent < 0 ? "-" : "+", .precision = 2},
                exponent < 0 ? -exponent : exponent);
}

/* Not inlined, so that only a program which prints a double needs the stack for its digits. */
__attribute__((noinline)) static void put_double(output* out, conversion* how, uint64_t bits) {
    if (bits >> 63) how->prefix = "-";
    if ((bits >> 52 & 0x7ff) == 0x7ff) {
        how->with_zeros = false;
        put_field(out, how, 0, &"infnanINFNAN"[(bits << 12 != 0 ? 3 : 0) + (isupper(how->letter) ? 6 : 0)], 3);
        return;
    }
    decimal number;
    pz_decimal_from(&number, bits);
    if (how->precision < 0) how->precision = 6;
    bool has_exponent = tolower(how->letter) == 'e';
    if (tolower(how->letter) == 'g') {
        const int most = how->precision == 0 ? 1 : how->precision;
        pz_decimal_round(&number, most);
        has_exponent = number.point < -3 || number.point > most;
        how->precision = (how->is_alternate ? most : number.count) - (has_exponent ? 1 : number.point);
    } else {
        pz_decimal_round(&number, how->precision + (has_exponent ? 1 : number.point));
    }
    output trial = {NULL, 0};
    put_decimal(&trial, how, &number, has_exponent);
    const int after = open_field(out, how, trial.length);
    put_decimal(out, how, &number, has_exponent);
    repeat(out, ' ', after);
}

static int read_count(const char** format, va_list* arguments) {
    if (**format == '*') return ++*format, va_arg(*arguments, int);
    int count = 0;
    while (isdigit(**format)) count = 10 * count + *(*format)++ - '0';
    return count;
}

/* Leaves `format` at the conversion's letter. */
static conversion read_conversion(const char** format, va_list* arguments) {
    conversion how = {.prefix = "", .precision = -1, .bytes = 4};
    for (; **format != '\0' && strchr("-0#+ ", **format) != NULL; ++*format) {
        how.to_left |= **format == '-';
        how.with_zeros |= **format == '0';
        how.is_alternate |= **format == '#';
        if (**format == '+' || (**format == ' ' && *how.prefix == '\0')) how.prefix = **format == '+' ? "+" : " ";
    }
    how.width = read_count(format, arguments);
    if (how.width < 0) how.to_left = true, how.width = -how.width;
    if (**format == '.') ++*format, how.precision = read_count(format, arguments);
    for (; **format != '\0' && strchr("hljztL", **format) != NULL; ++*format) {
        if (**format == 'h') how.bytes /= 2;
        if (**format == 'j' || (**format == 'l' && (*format)[-1] == 'l')) how.bytes = 8;
    }
    how.letter = **format;
    return how;
}

static void put_conversion(output* out, conversion* how, va_list* arguments) {
    const bool is_signed = how->letter == 'd' || how->letter == 'i';
    if (strchr("eEfFgG", how->letter) != NULL) {
        const union {
            double value;
            uint64_t bits;
        } number = {va_arg(*arguments, double)};
        put_double(out, how, number.bits);
        return;
    }
    if (!is_signed) how->prefix = "";
    if (is_signed || strchr("uoxXp", how->letter) != NULL) {
        const int unused = 64 - 8 * how->bytes;
        const uint64_t raised = (how->bytes == 8 ? va_arg(*arguments, uint64_t) : va_arg(*arguments, unsigned))
                                << unused;
        if (is_signed && raised >> 63) how->prefix = "-";
        put_integer(out, how, (is_signed && raised >> 63 ? -raised : raised) >> unused);
    } else if (how->letter == 's') {
        const char* text = va_arg(*arguments, const char*);
        put_field(out, how, 0, text, (int)strnlen(text, how->precision < 0 ? PTRDIFF_MAX : how->precision));
    } else {
        put_field(out, how, 0, &(char){how->letter == 'c' ? (char)va_arg(*arguments, int) : how->letter}, 1);
    }
}

int vfprintf(FILE* stream, const char* format, va_list arguments) {
    output out = {stream, 0};
    for (; *format != '\0'; format++) {
        if (*format != '%') {
            put(&out, *format);
            continue;
        }
        format++;
        conversion how = read_conversion(&format, &arguments);
        if (how.letter == '\0') break;
        put_conversion(&out, &how, &arguments);
    }
    return out.length;
}

typedef struct text_stream {
    FILE stream;
    char* next;
    size_t room;
} text_stream;

static int put_in_text(char letter, FILE* stream) {
    text_stream* text = (text_stream*)stream;
    if (text->room > 1) *text->next++ = letter, text->room--;
    return 0;
}

int vsnprintf(char* text, size_t size, const char* format, va_list arguments) {
    text_stream into = {{.put = put_in_text}, text, size};
    const int length = vfprintf(&into.stream, format, arguments);
    if (size > 0) *into.next = '\0';
    return length;
}

int vprintf(const char* format, va_list arguments) {
    return vfprintf(stdout, format, arguments);
}

#define RETURN_WITH_ARGUMENTS(call)                                                                                    \
    va_list arguments;                                                                                                 \
    va_start(arguments, format);                                                                                       \
    const int length = call;                                                                                           \
    va_end(arguments);                                                                                                 \
    return length

REPLACEABLE int printf(const char* format, ...) {
    RETURN_WITH_ARGUMENTS(vfprintf(stdout, format, arguments));
}

int fprintf(FILE* stream, const char* format, ...) {
    RETURN_WITH_ARGUMENTS(vfprintf(stream, format, arguments));
}

int sprintf(char* text, const char* format, ...) {
    RETURN_WITH_ARGUMENTS(vsnprintf(text, PTRDIFF_MAX, format, arguments));
}

int snprintf(char* text, size_t size, const char* format, ...) {
    RETURN_WITH_ARGUMENTS(vsnprintf(text, size, format, arguments));
}
