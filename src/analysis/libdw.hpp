// The functions of libdw that pzsim uses. The library is loaded on first use: linking it, with the three compression
// libraries that it needs, would slow the start of every run.
#pragma once

#include <dlfcn.h>
#include <elfutils/libdw.h>

namespace pzsim {

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name
#define PZSIM_LIBDW(name) decltype(&::name) name = reinterpret_cast<decltype(&::name)>(find(#name))

// If `library` is null, so is every function. It stays loaded.
struct Libdw {
    void* library = dlopen("libdw.so.1", RTLD_LAZY);
    void* find(const char* name) const { return library == nullptr ? nullptr : dlsym(library, name); }

    PZSIM_LIBDW(dwarf_begin_elf);
    PZSIM_LIBDW(dwarf_end);
    PZSIM_LIBDW(dwarf_get_units);
    PZSIM_LIBDW(dwarf_ranges);
    PZSIM_LIBDW(dwarf_child);
    PZSIM_LIBDW(dwarf_siblingof);
    PZSIM_LIBDW(dwarf_tag);
    PZSIM_LIBDW(dwarf_diename);
    PZSIM_LIBDW(dwarf_attr);
    PZSIM_LIBDW(dwarf_formudata);
    PZSIM_LIBDW(dwarf_formstring);
    PZSIM_LIBDW(dwarf_getsrc_die);
    PZSIM_LIBDW(dwarf_linesrc);
    PZSIM_LIBDW(dwarf_lineno);
    PZSIM_LIBDW(dwarf_getsrcfiles);
    PZSIM_LIBDW(dwarf_filesrc);
    PZSIM_LIBDW(dwarf_getcfi);
    PZSIM_LIBDW(dwarf_getcfi_elf);
    PZSIM_LIBDW(dwarf_cfi_end);
    PZSIM_LIBDW(dwarf_cfi_addrframe);
    PZSIM_LIBDW(dwarf_frame_cfa);
    PZSIM_LIBDW(dwarf_frame_register);
};

#undef PZSIM_LIBDW

} // namespace pzsim
