pzsim_add_guest_library(runtime
  HEADERS pzsim/firmware.h pzsim/zone.h valgrind/memcheck.h
  SOURCES
    console.c
    process.c
    start.c
    time.c
    zone_erase.c
    zone_overflow.c
    rv32/entry.S
    rv32/semihost.S
    rv32/zone_call.S
    xtensa/entry.S
    xtensa/floating_point.c
    xtensa/integer.c
    xtensa/semihost.S
    xtensa/zone_call.S)
