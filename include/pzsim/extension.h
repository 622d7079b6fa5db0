/* The C interface between pzsim and an instruction-set extension.
 *
 * An extension is plain data: register files, functional units and instruction records. A record's semantics function
 * computes nothing. It describes the instruction once, as micro-ops, through the builder's function table.
 * <pzsim/extension.hpp> is the typed C++ form of all this.
 *
 * How it grows: a later version only adds enumerators and fields, at the ends. An extension states the version that it
 * was built with, which tells pzsim the size of its records; the builder states the version of its own table. */
#ifndef PZSIM_EXTENSION_H
#define PZSIM_EXTENSION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { PZ_EXTENSION_VERSION = 1 };
enum { PZ_MAX_OPERANDS = 4, PZ_MAX_CORES = 4, PZ_MAX_SERVICE_ARGUMENTS = 4, PZ_MAX_CALLBACK_VALUES = 16 };

/* A 32-bit or 64-bit result of a micro-op. Valid until the semantics function returns. */
typedef uint32_t pz_value;

/* File 0 is the base core's general registers; file n is the extension's files[n - 1]. */
typedef struct pz_register {
    uint16_t file;
    uint16_t index;
} pz_register;

/* Operations on values a, b and c. Unless noted, a, b and the result have one width. A bit is a 32-bit 0 or 1. */
typedef enum pz_op {
    PZ_ADD,
    PZ_SUBTRACT,
    PZ_MULTIPLY,
    PZ_MULTIPLY_HIGH,  /* upper half of the unsigned product; 64 bits only */
    PZ_ADD_WITH_CARRY, /* a + b + the bit c */
    PZ_CARRY_OUT,      /* the bit carried out of a + b + c */
    /* 32 bits only. By zero, the quotient is all ones and the remainder is a. Overflow wraps. */
    PZ_DIVIDE_UNSIGNED,
    PZ_DIVIDE_SIGNED,
    PZ_REMAINDER_UNSIGNED,
    PZ_REMAINDER_SIGNED,
    PZ_AND,
    PZ_OR,
    PZ_XOR,
    /* The count b has either width and is taken modulo the width of a. */
    PZ_SHIFT_LEFT,
    PZ_SHIFT_RIGHT,
    PZ_SHIFT_RIGHT_SIGNED,
    PZ_ROTATE_RIGHT,
    /* These give a bit. */
    PZ_EQUAL,
    PZ_NOT_EQUAL,
    PZ_LESS_UNSIGNED,
    PZ_AT_LEAST_UNSIGNED,
    PZ_LESS_SIGNED,
    PZ_AT_LEAST_SIGNED,
    PZ_SELECT, /* a if the bit c is set, else b */
    /* These use a alone. */
    PZ_COUNT_LEADING_ZEROS,
    PZ_ZERO_EXTEND, /* 32 to 64 bits */
    PZ_SIGN_EXTEND, /* 32 to 64 bits */
    PZ_TRUNCATE     /* 64 to 32 bits */
} pz_op;

/* Why an instruction did not complete. Each core maps these to its own cause codes. */
typedef enum pz_trap {
    PZ_TRAP_ILLEGAL_INSTRUCTION,
    PZ_TRAP_BREAKPOINT,
    PZ_TRAP_SYSTEM_CALL,
    PZ_TRAP_FETCH_FAULT,
    PZ_TRAP_LOAD_FAULT,
    PZ_TRAP_STORE_FAULT,
    PZ_TRAP_MISALIGNED_FETCH,
    PZ_TRAP_MISALIGNED_LOAD,
    PZ_TRAP_MISALIGNED_STORE,
    PZ_TRAP_INTERRUPT,
    PZ_TRAP_COUNT
} pz_trap;

/* What the machine around the core does for an instruction. Each gives a 64-bit value. */
typedef enum pz_service {
    PZ_SERVICE_CYCLES,          /* () cycles before the one in which this instruction executes */
    PZ_SERVICE_INSTRUCTIONS,    /* () instructions before this one */
    PZ_SERVICE_TIME,            /* () the ticks of the machine's timer */
    PZ_SERVICE_PEEK,            /* (address) the word of RAM there, or 0; never faults */
    PZ_SERVICE_LINUX_CALL,      /* (number, a, b, c) in Linux's generic numbering: 63 read, 64 write, 93 exit... */
    PZ_SERVICE_SEMIHOSTING,     /* (operation, argument) */
    PZ_SERVICE_INTERRUPT_LINES, /* () the lines that devices hold high */
    PZ_SERVICE_POLL_AT,         /* (cycle) looks for interrupts again once that many cycles have passed; 0 is now */
    PZ_SERVICE_IDLE,            /* (bit) while looking for interrupts: if set, sleeps until the next event */
    PZ_SERVICE_AWAIT,           /* (lines) those of them that are high; looks for interrupts again when one rises */
    PZ_SERVICE_PRIVILEGE,       /* (bit, bit, bit) whether PMP takes fetches, and data, as a user's; user mode */
    PZ_SERVICE_READ_PMP,        /* (CSR number) a register of RISC-V's physical memory protection */
    PZ_SERVICE_WRITE_PMP,       /* (CSR number, value, the number of entries that exist) */
    PZ_SERVICE_SET_TASK,        /* (task) tells the zone's guard who runs; gives 0 if this mode may not */
    PZ_SERVICE_SET_OWNER,       /* (task) likewise, who has an exclusive zone */
    PZ_SERVICE_IN_DELAY_SLOT,   /* () whether this instruction, or the one that has trapped, follows a jump */
    PZ_SERVICE_PRINT            /* (byte) writes it to the console */
} pz_service;

/* Host code for what micro-ops can't say. It must compute its outputs from its inputs alone, on any thread. */
typedef void (*pz_callback)(const uint64_t* inputs, uint64_t* outputs);

/* Register writes take effect when the instruction completes: a read always sees the old value, and a trap drops them.
 * Registers wider than 64 bits are read and written in 64-bit parts, lowest first. */
typedef struct pz_builder {
    uint32_t version;
    void* context;
    pz_value (*constant)(void* context, uint32_t bits, uint64_t value);
    pz_value (*read)(void* context, pz_register source, uint32_t part);
    void (*write)(void* context, pz_register target, uint32_t part, pz_value value);
    pz_value (*compute)(void* context, pz_op op, pz_value a, pz_value b, pz_value c);
    /* 1, 2 or 4 bytes make a 32-bit value and 8 bytes a 64-bit one. Any alignment works. The byte order is
     * the core's. */
    pz_value (*load)(void* context, pz_value base, int32_t offset, uint32_t bytes, bool sign_extend);
    void (*store)(void* context, pz_value base, int32_t offset, uint32_t bytes, pz_value value);
    /* At most once in an instruction. */
    void (*jump_if)(void* context, pz_value condition, pz_value target);
    void (*trap_if)(void* context, pz_value condition, pz_trap trap, pz_value detail);
    pz_value (*service)(void* context, pz_service service, const pz_value* arguments, size_t count);
    /* The inputs have either width, and the outputs 64 bits. If any input is secret, so is all of each output. */
    void (*call)(void* context, pz_callback callback, const pz_value* inputs, size_t input_count, pz_value* outputs,
                 size_t output_count);
} pz_builder;

/* One decoded instruction. Operands are named by their letter in the bit pattern. */
typedef struct pz_operands {
    uint32_t pc;
    uint32_t length; /* in bytes */
    uint32_t word;
    pz_register d, a, b, c;
    uint32_t i, j;
} pz_operands;

typedef enum pz_operand_kind {
    PZ_OPERAND_REGISTER,
    PZ_OPERAND_UNSIGNED,
    PZ_OPERAND_SIGNED,
    PZ_OPERAND_HEX,   /* unsigned, shown in hex */
    PZ_OPERAND_TARGET /* signed; after `adjust`, an address */
} pz_operand_kind;

typedef struct pz_operand {
    char letter; /* d, a, b or c for a register, i or j for a number; 0 ends the list */
    pz_operand_kind kind;
    uint16_t file;
    /* The bits of the value that the letter's places hold, left to right, such as "12|10:5|4:1|11". NULL: n-1 to 0. */
    const char* layout;
    /* Optional: turns the gathered value into the operand. */
    uint32_t (*adjust)(uint32_t value, uint32_t pc);
    /* Optional: the name that a disassembly shows for a number, or NULL. */
    const char* (*name)(uint32_t value);
} pz_operand;

typedef struct pz_format {
    const char* syntax; /* such as "{d}, {i}({a})" */
    pz_operand operands[PZ_MAX_OPERANDS];
} pz_format;

/* The machine file turns a timing class into cycles. */
typedef enum pz_timing {
    PZ_TIMING_ALU,
    PZ_TIMING_SHIFT,
    PZ_TIMING_MULTIPLY,
    PZ_TIMING_MULTIPLY_HIGH,
    PZ_TIMING_DIVIDE,
    PZ_TIMING_LOAD,
    PZ_TIMING_STORE,
    PZ_TIMING_BRANCH,
    PZ_TIMING_JUMP,
    PZ_TIMING_INDIRECT_JUMP,
    PZ_TIMING_SYSTEM
} pz_timing;

typedef void (*pz_semantics)(const pz_builder* builder, const pz_operands* operands);

typedef struct pz_instruction {
    const char* mnemonic;
    const char* summary;
    const pz_format* format;
    /* One for each of the extension's cores: 0, 1, operand letters and - (ignored), highest bit first. */
    const char* patterns[PZ_MAX_CORES];
    pz_timing timing;
    pz_semantics semantics;
    const char* unit; /* the functional unit that computes the result, or NULL */
} pz_instruction;

/* Extensions that declare a file of the same name and shape share it. */
typedef struct pz_register_file {
    const char* name; /* of the register if count is 1; otherwise the index follows it */
    uint32_t count;
    uint32_t bits; /* 1, 32, 64 or 128 */
} pz_register_file;

/* The defaults of the settings EXTENSION.UNIT.latency, .count, .overlap and .interval. */
typedef struct pz_unit {
    const char* name;
    uint32_t latency;  /* cycles from the instruction to the first one that can read its result */
    uint32_t count;    /* of operations that may be under way at once */
    bool overlap;      /* whether other instructions go on meanwhile */
    uint32_t interval; /* the fewest cycles from the start of one operation to that of the next */
} pz_unit;

/* The defaults of the settings EXTENSION.MEMORY.base, .size and .port_bits. */
typedef struct pz_local_memory {
    const char* name;
    uint32_t base;
    uint32_t size;
    uint32_t port_bits; /* moved in a cycle by the extension's loads and stores */
} pz_local_memory;

typedef struct pz_extension {
    uint32_t version;
    const char* name;
    const char* cores[PZ_MAX_CORES];
    const pz_instruction* instructions;
    size_t instruction_count;
    const pz_register_file* files;
    size_t file_count;
    const pz_unit* units;
    size_t unit_count;
    const pz_local_memory* memory; /* or NULL */
} pz_extension;

#ifdef __cplusplus
}
#endif
#endif
