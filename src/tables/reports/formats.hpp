// A report as text of each kind. All carry the seed, the compilers with their flags, and the machines' settings.
#pragma once

#include "tables/comparison.hpp"
#include "tables/reports/layout.hpp"

namespace pzsim::tables {

// The format is text, markdown or latex; the last gives a whole document.
std::string formatted(const Document& document, std::string_view format);
std::string as_csv(const Comparison& comparison);
// A row for each cell on each machine.
std::string as_csv(const Report& report);
// One page with charts, which needs no other file.
std::string as_html(const Report& report);

} // namespace pzsim::tables
