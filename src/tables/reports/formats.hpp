// The tables, comparisons and sweeps as text of each kind.
#pragma once

#include "tables/comparison.hpp"
#include "tables/reports/layout.hpp"
#include "tables/sweep.hpp"

namespace pzsim::tables {

// The format is text, markdown or latex; the last gives a whole document.
std::string formatted(const Document& document, std::string_view format);

// A row for each cell on each machine.
std::string as_csv(const Report& report);
// One page with charts, which needs no other file.
std::string as_html(const Report& report);

Document lay_out(const Comparison& comparison);
std::string as_csv(const Comparison& comparison);

Document lay_out(const Sweep& sweep);
std::string as_csv(const Sweep& sweep);
std::string as_html(const Sweep& sweep);

} // namespace pzsim::tables
