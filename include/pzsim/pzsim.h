/* The C interface of pzsim, for C, DPI and other languages. docs/library.md describes it, and <pzsim/pzsim.hpp> the
 * function of the same name. A machine belongs to one thread at a time.
 *
 * A function that returns int gives PZSIM_ERROR if it fails, and pzsim_error() then says why. Otherwise those that run
 * the guest give a pzsim_stop, and the rest give 0. */
#ifndef PZSIM_PZSIM_H
#define PZSIM_PZSIM_H

#include <pzsim/platform.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C */
typedef struct pzsim_machine pzsim_machine;

typedef enum pzsim_stop {
    PZSIM_ERROR = -1,
    PZSIM_CYCLE_LIMIT,
    PZSIM_EXIT,
    PZSIM_FAULT,
    PZSIM_STUCK,
    PZSIM_REACHED,
    PZSIM_IDLE,
    PZSIM_INSTRUCTION_LIMIT,
    PZSIM_SLICE_ENDED,
    PZSIM_RETURNED
} pzsim_stop;

typedef enum pzsim_engine { PZSIM_DEFAULT_ENGINE, PZSIM_JIT_ENGINE, PZSIM_REFERENCE_ENGINE } pzsim_engine;

#define PZSIM_NO_LIMIT UINT64_MAX

const char* pzsim_version(void);

/* Make a handle (NULL without memory), give any settings and plug-ins, and then open a preset or a machine file in it.
 */
pzsim_machine* pzsim_new(void);
int pzsim_set(pzsim_machine* machine, const char* key_equals_value);
int pzsim_add_plugin(pzsim_machine* machine, const char* path);
int pzsim_open(pzsim_machine* machine, const char* name_or_path, int engine);
void pzsim_free(pzsim_machine* machine);
/* Of the last function that failed, or "". It lasts until another fails. */
const char* pzsim_error(const pzsim_machine* machine);

/* `stream` is 1 for the guest's output and 2 for its errors. `input` returns the number of bytes, and 0 at the end.
 * Either may be NULL. */
int pzsim_set_console(pzsim_machine* machine, void* context,
                      void (*output)(void* context, int stream, const char* text, size_t size),
                      size_t (*input)(void* context, char* buffer, size_t size));
int pzsim_load(pzsim_machine* machine, const char* path);
int pzsim_symbol(pzsim_machine* machine, const char* name, uint32_t* address);
int pzsim_reset(pzsim_machine* machine);

int pzsim_run(pzsim_machine* machine, uint64_t cycles);
int pzsim_run_quantum(pzsim_machine* machine, uint64_t cycles);
int pzsim_run_instructions(pzsim_machine* machine, uint64_t count);
int pzsim_run_to(pzsim_machine* machine, uint32_t address, uint64_t max_cycles);
int pzsim_advance(pzsim_machine* machine, uint64_t cycles);
int pzsim_step(pzsim_machine* machine);
int pzsim_step_instruction(pzsim_machine* machine, pzsim_record* record);
/* `result` may be NULL. */
int pzsim_call(pzsim_machine* machine, const char* function, const uint32_t* arguments, size_t argument_count,
               uint64_t max_cycles, uint64_t* result);

/* Of the last run. The message is "" unless the guest has faulted, is stuck or is idle, and lasts until the next. */
uint64_t pzsim_cycles_run(const pzsim_machine* machine);
int pzsim_exit_status(const pzsim_machine* machine);
const char* pzsim_stop_message(const pzsim_machine* machine);

/* These give 0 while no machine is open. */
uint64_t pzsim_cycles(const pzsim_machine* machine);
uint64_t pzsim_instructions(const pzsim_machine* machine);
uint32_t pzsim_pc(const pzsim_machine* machine);
/* A stall cause or an event, by its name in `pzsim run --json`. */
int pzsim_counter(pzsim_machine* machine, const char* name, uint64_t* count);

int pzsim_set_pc(pzsim_machine* machine, uint32_t pc);
int pzsim_read_register(pzsim_machine* machine, const char* name, unsigned part, uint64_t* value);
int pzsim_write_register(pzsim_machine* machine, const char* name, unsigned part, uint64_t value);
int pzsim_read_memory(pzsim_machine* machine, uint32_t address, void* bytes, size_t size);
int pzsim_write_memory(pzsim_machine* machine, uint32_t address, const void* bytes, size_t size);

int pzsim_map_device(pzsim_machine* machine, const pzsim_device* device);
/* Gives 1 if translated code reaches the memory directly, else 0. */
int pzsim_map_memory(pzsim_machine* machine, uint32_t base, void* bytes, size_t size, int is_read_only);
int pzsim_unmap(pzsim_machine* machine, uint32_t base, uint64_t size);
int pzsim_memory_changed(pzsim_machine* machine, uint32_t base, uint64_t size);
int pzsim_set_interrupt(pzsim_machine* machine, unsigned line, int is_high);
int pzsim_set_plic_source(pzsim_machine* machine, unsigned source, int is_high);

int pzsim_save_checkpoint(pzsim_machine* machine, const char* path);
int pzsim_restore_checkpoint(pzsim_machine* machine, const char* path);
/* The same in memory. The bytes belong to the handle, and last until this is called again. */
int pzsim_checkpoint_bytes(pzsim_machine* machine, const void** bytes, size_t* size);
int pzsim_restore_bytes(pzsim_machine* machine, const void* bytes, size_t size);
/* NOLINTEND(modernize-*,readability-identifier-naming) */

#ifdef __cplusplus
}
#endif

#endif
