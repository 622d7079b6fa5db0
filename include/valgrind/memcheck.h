/* For guest code with ctgrind-style marks: to `pzsim check`, memory that is "undefined" is secret. */
#ifndef PZSIM_VALGRIND_MEMCHECK_H
#define PZSIM_VALGRIND_MEMCHECK_H

#include <pzsim/firmware.h>

/* A request that is served gives -1, by which some libraries tell that a checker is present. */
#define RUNNING_ON_VALGRIND 1
#define VALGRIND_MAKE_MEM_UNDEFINED(bytes, size) pz_valgrind_mark_(1, bytes, size)
#define VALGRIND_MAKE_MEM_DEFINED(bytes, size) pz_valgrind_mark_(0, bytes, size)
#define VALGRIND_MAKE_MEM_DEFINED_IF_ADDRESSABLE VALGRIND_MAKE_MEM_DEFINED
#define VALGRIND_CHECK_MEM_IS_DEFINED(bytes, size) pz_valgrind_check_(bytes, size)
#define VALGRIND_CHECK_VALUE_IS_DEFINED(value) pz_valgrind_check_(&(value), sizeof(value))

PZ_INLINE unsigned long pz_valgrind_mark_(int is_secret, const volatile void* bytes, size_t size) {
    is_secret ? pz_secret(bytes, size) : pz_public(bytes, size);
    return -1UL;
}

/* Branches on the bytes, which is a finding if any is secret. */
PZ_INLINE unsigned long pz_valgrind_check_(const volatile void* bytes, size_t size) {
    const volatile unsigned char* byte = (const volatile unsigned char*)bytes;
    for (; size > 0; --size)
        if (*byte++ == 0) __asm__ volatile("nop");
    return 0;
}

#endif
