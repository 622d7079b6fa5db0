#pragma once

#include <stddef.h>

typedef unsigned long clock_t;
typedef long long time_t;

#define CLOCKS_PER_SEC 1000000

clock_t clock(void);
time_t time(time_t* copy);
