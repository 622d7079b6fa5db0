/* What a plug-in gives pzsim: a shared object with one function, pzsim_plugin. It links nothing of pzsim.
 * These records grow as those of <pzsim/extension.h> do, under the same version. */
#ifndef PZSIM_PLUGIN_H
#define PZSIM_PLUGIN_H

#include <pzsim/extension.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A load or store of the guest's. */
typedef struct pz_device_access {
    uint64_t cycle;  /* the cycles that have passed */
    uint32_t offset; /* from the device's base */
    uint32_t bytes;
    bool is_write;
    uint64_t value;       /* what a write brings; a read sets it */
    uint32_t wait_states; /* 0 unless the device sets it */
} pz_device_access;

/* Registers in the guest's address space. `base` is the default of the setting device.NAME.base. */
typedef struct pz_device {
    const char* name;
    uint32_t base;
    uint32_t size;
    /* Each machine keeps this many bytes for the device, zero at reset, and saves them in checkpoints as they are. */
    uint32_t state_bytes;
    /* Returns false for a bus error. */
    bool (*access)(void* state, pz_device_access* access);
    /* Optional: the lines that the device holds high in that cycle, as bits of mip on RV32. */
    uint32_t (*interrupt_lines)(const void* state, uint64_t cycle);
    /* Optional: the first later cycle at which a line rises with no access, or UINT64_MAX. */
    uint64_t (*next_event)(const void* state, uint64_t cycle);
} pz_device;

typedef struct pz_plugin {
    uint32_t version;              /* PZ_EXTENSION_VERSION */
    const pz_extension* extension; /* or NULL */
    const pz_device* devices;
    size_t device_count;
} pz_plugin;

/* The entry point. It is told pzsim's own version, so that one plug-in can serve several. What it returns must last. */
__attribute__((visibility("default"))) const pz_plugin* pzsim_plugin(uint32_t host_version);

#ifdef __cplusplus
}
#endif
#endif
