pzsim_add_guest_library(runtime
  HEADERS pzsim/firmware.h pzsim/trap.h pzsim/zone.h valgrind/memcheck.h
  SOURCES
    zone_erase.c
    zone_overflow.c
  PORTABLE_SOURCES
    console.c
    process.c
    start.c
    time.c
    trap_abort.c
    or1k/entry.S
    or1k/semihost.S
    or1k/trap.c
    or1k/trap_entry.S
    or1k/zone_call.S
    rv32/entry.S
    rv32/semihost.S
    rv32/trap.c
    rv32/trap_entry.S
    rv32/zone_call.S
    xtensa/entry.S
    xtensa/floating_point.c
    xtensa/integer.c
    xtensa/semihost.S
    xtensa/trap.c
    xtensa/trap_entry.S
    xtensa/zone_call.S)

# Otherwise GCC would turn these functions into calls of themselves.
pzsim_add_guest_library(libc
  OPTIONS -ffreestanding -fno-tree-loop-distribute-patterns "-I${CMAKE_CURRENT_SOURCE_DIR}/or1k/include"
  PORTABLE_SOURCES
    or1k/libc_decimal.c
    or1k/libc_heap.c
    or1k/libc_numbers.c
    or1k/libc_printf.c
    or1k/libc_process.c
    or1k/libc_stdio.c
    or1k/libc_string.c)
