// The files of benchmarks/papers, which are built into the program.
#pragma once

#include "support/embedded_file.hpp"

#include <toml++/toml.h>

#include <algorithm>

namespace pzsim {

std::span<const EmbeddedFile> paper_files();

inline toml::table read_paper_file(std::string_view name) {
    return toml::parse(std::ranges::find(paper_files(), name, &EmbeddedFile::name)->bytes, name);
}

} // namespace pzsim
