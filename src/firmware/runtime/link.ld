/* Everything in RAM, from its base upwards, and the PZ_LOCAL objects in the scratchpad.
 * The command line defines pz_ram_base, pz_ram_size, pz_scratchpad_base and pz_scratchpad_size (0 if there is none). */
ENTRY(_start)

PHDRS {
    ram PT_LOAD;
    local PT_LOAD;
    tls PT_TLS;
}

SECTIONS {
    . = pz_ram_base;
    .text : {
        *(.literal.pz_entry .text.pz_entry)
        KEEP(*(.literal.init .text.init))
        *(.literal .text .literal.* .text.*)
    } :ram
    .rodata : {
        *(.rodata .rodata.*)
        . = ALIGN(4);
        __preinit_array_start = .;
        KEEP(*(.preinit_array))
        __preinit_array_end = .;
        __init_array_start = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) SORT_BY_INIT_PRIORITY(.ctors.*)))
        KEEP(*(.init_array .ctors))
        __init_array_end = .;
        __fini_array_start = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*) SORT_BY_INIT_PRIORITY(.dtors.*)))
        KEEP(*(.fini_array .dtors))
        __fini_array_end = .;
    }

    /* There is one thread, and it uses the initial image in place. */
    . = ALIGN(MAX(ALIGNOF(.tdata), ALIGNOF(.tbss)));
    __tls_base = .;
    .tdata : { *(.tdata .tdata.*) } :ram :tls
    .tbss : { *(.tbss .tbss.* .tcommon) } :ram :tls
    .tbss_space : { . += ADDR(.tbss) + SIZEOF(.tbss) - ABSOLUTE(.); } :ram

    .data : {
        *(.data .data.*)
        PROVIDE(__global_pointer$ = . + 0x800);
        *(.srodata .srodata.* .sdata .sdata.*)
    } :ram
    .bss : { *(.sbss .sbss.* .bss .bss.* COMMON) }
    . = ALIGN(16);
    pz_ram_used = .;

    .pz_local (pz_scratchpad_size ? pz_scratchpad_base : .) : {
        *(SORT_BY_ALIGNMENT(.pz_local.*))
        *(.pz_stack_guard)
    } :local
    pz_local_end = ADDR(.pz_local) + SIZEOF(.pz_local);
}

/* pz_zone_call stays on a stack that lies within these bounds. With no scratchpad, every stack does. */
pz_zone_begin = pz_scratchpad_size ? pz_scratchpad_base : 0;
pz_zone_end = pz_scratchpad_size ? MIN(pz_scratchpad_base + pz_scratchpad_size, 0xffffffff) : 0xffffffff;
pz_zone_stack_bottom = ALIGN(pz_local_end, 16);
pz_zone_stack_top = pz_scratchpad_size ? pz_zone_end & ~15 : pz_zone_stack_bottom;

PROVIDE(__stack_size = MIN(pz_ram_size / 8, 8M));
__stack = (pz_ram_base + pz_ram_size - 1) & ~15;
__heap_start = pz_scratchpad_size ? pz_ram_used : pz_zone_stack_top;
__heap_end = MAX(__heap_start, __stack - __stack_size);
PROVIDE(pz_b233 = 0x70000000);
PROVIDE(_end = __heap_start);
PROVIDE(end = __heap_start);

ASSERT(pz_scratchpad_size == 0 || SIZEOF(.pz_local) <= pz_scratchpad_size,
       "the PZ_LOCAL objects overflow the scratchpad; make them smaller, or build and run with a larger zone.scratchpad.size")
ASSERT(ABSOLUTE(__heap_start) - ADDR(.text) <= pz_ram_size,
       "the program overflows RAM; make it smaller, or build and run with a larger ram.size")
