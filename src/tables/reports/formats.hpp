// A report as text of each kind. All carry the seed, the compilers with their flags, and the machines' settings.
#pragma once

#include "tables/report.hpp"

namespace pzsim::tables {

std::string as_text(const Report& report);
std::string as_markdown(const Report& report);
// A whole document.
std::string as_latex(const Report& report);
// A row for each cell on each machine.
std::string as_csv(const Report& report);
// One page with charts, which needs no other file.
std::string as_html(const Report& report);

} // namespace pzsim::tables
