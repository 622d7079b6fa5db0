/* What the C++ API and the C API share: devices, and the record of an instruction. See docs/library.md. */
#ifndef PZSIM_PLATFORM_H
#define PZSIM_PLATFORM_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C */
#include <stddef.h>
#include <stdint.h>

/* One load or store of the guest. */
typedef struct pzsim_access {
    uint64_t cycle; /* the cycles that have passed */
    uint32_t address;
    uint32_t offset; /* from the device's base */
    uint32_t size;   /* 1, 2, 4 or 8 bytes */
    uint32_t is_write;
    uint64_t value; /* what is stored; for a load, the device sets it */

    /* The rest of the device's answer; all 0 at first. */
    uint32_t wait_states; /* the core stands still for that many more cycles */
    uint32_t is_error;    /* the guest takes an access fault */
    uint32_t ends_slice;  /* the run returns after this instruction and its wait states */
} pzsim_access;

/* A device in C. The library copies this. Every function but `access` may be NULL. */
typedef struct pzsim_device {
    size_t struct_size; /* sizeof(pzsim_device) */
    const char* name;   /* unique in its machine */
    uint64_t size;
    uint32_t base;
    uint32_t fills_gaps; /* it may overlap memory and other devices, which answer first */
    void* context;
    void (*access)(void* context, pzsim_access* access);
    /* The interrupt lines that it holds high, a bit for each, once `cycle` cycles have passed. */
    uint32_t (*interrupt_lines)(void* context, uint64_t cycle);
    /* The first cycle after `cycle` at which a line rises by itself, or UINT64_MAX. */
    uint64_t (*next_event)(void* context, uint64_t cycle);
    void (*reset)(void* context);
    /* Points `bytes` at its state, which is copied at once into a checkpoint, and returns the size. */
    size_t (*save)(void* context, const void** bytes);
    /* Returns 0, or anything else to refuse the bytes. */
    int (*restore)(void* context, const void* bytes, size_t size);
    /* Called once, when the machine no longer needs the context, or has refused the device. */
    void (*destroy)(void* context);
} pzsim_device;

/* An instruction that has retired or trapped. The names are those of the RISC-V Formal Interface, less "rvfi_". */
typedef struct pzsim_record {
    uint64_t order; /* counts the records of this machine, from 0 */
    uint64_t cycle; /* in which it retires, from 0 */
    /* Byte n is that at mem_addr + n. Only an extension moves more than four, and [1] holds bytes 8 to 15. */
    uint64_t mem_rdata[2];
    uint64_t mem_wdata[2];
    uint32_t mem_addr; /* of the first byte; not rounded down */
    uint32_t mem_rmask;
    uint32_t mem_wmask;
    uint32_t insn;
    uint32_t pc_rdata;
    uint32_t pc_wdata;
    uint32_t rs1_rdata;
    uint32_t rs2_rdata;
    uint32_t rd_wdata;
    uint8_t rs1_addr; /* general registers; 0, with the value 0, where there is none */
    uint8_t rs2_addr;
    uint8_t rd_addr;
    uint8_t valid;
    uint8_t trap;
    uint8_t halt; /* the guest has ended with it */
    uint8_t intr; /* it is the first of a trap handler */
    uint8_t mode; /* 0 for user mode, 3 for machine mode */
    uint32_t reserved[9];
} pzsim_record;
/* NOLINTEND(modernize-*,readability-identifier-naming) */

#endif
