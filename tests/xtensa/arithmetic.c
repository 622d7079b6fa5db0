/* Applies every operation that needs a helper on Xtensa to pairs of 64-bit patterns. The test also builds this for the
 * host, whose hardware gives the expected output. */
#include <stdint.h>
#include <string.h>
#include <unistd.h>

static uint64_t results[40];
static unsigned count;

static void keep(uint64_t bits) {
    results[count++] = bits;
}

/* IEEE 754 does not fix a NaN's sign or payload. */
static void keep_double(double value) {
    uint64_t bits = UINT64_MAX;
    if (value == value) memcpy(&bits, &value, sizeof value);
    keep(bits);
}

static void keep_float(float value) {
    uint32_t bits = UINT32_MAX;
    if (value == value) memcpy(&bits, &value, sizeof value);
    keep(bits);
}

static void integers(uint64_t a, uint64_t b) {
    const uint32_t x = (uint32_t)a, y = (uint32_t)b;
    keep(a * b);
    keep((uint64_t)x * y);
    keep((uint64_t)((int64_t)(int32_t)x * (int32_t)y));
    keep(y == 0 ? 0 : x / y);
    keep(y == 0 ? 0 : x % y);
    keep(y + 1 <= 1 ? 0 : (uint32_t)((int32_t)x / (int32_t)y));
    keep(y + 1 <= 1 ? 0 : (uint32_t)((int32_t)x % (int32_t)y));
    keep(b == 0 ? 0 : a / b);
    keep(b == 0 ? 0 : a % b);
    keep(b + 1 <= 1 ? 0 : (uint64_t)((int64_t)a / (int64_t)b));
    keep(b + 1 <= 1 ? 0 : (uint64_t)((int64_t)a % (int64_t)b));
    keep_float((float)x);
    keep_float((float)(int32_t)x);
    keep_double(x);
    keep_double((int32_t)x);
}

static void doubles(double a, double b) {
    keep_double(a + b);
    keep_double(a - b);
    keep_double(a * b);
    keep_double(a / b);
    keep_float((float)a);
    keep(a > -2147483649.0 && a < 2147483648.0 ? (uint32_t)(int32_t)a : 0);
    keep(a > -1 && a < 4294967296.0 ? (uint32_t)a : 0);
}

static void floats(float a, float b) {
    keep_float(a + b);
    keep_float(a - b);
    keep_float(a * b);
    keep_float(a / b);
    keep_double(a);
    keep(a > -1 && a < 4294967296.0F ? (uint32_t)a : 0);
}

int main(void) {
    union {
        uint64_t bits[2];
        double wide[2];
        float narrow[4];
    } pair;
    while (read(0, &pair, sizeof pair) == sizeof pair) {
        count = 0;
        integers(pair.bits[0], pair.bits[1]);
        doubles(pair.wide[0], pair.wide[1]);
        floats(pair.narrow[1], pair.narrow[3]);
        if (write(1, results, count * sizeof results[0]) < 0) return 1;
    }
    return 0;
}
