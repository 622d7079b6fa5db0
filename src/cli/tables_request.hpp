#pragma once

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "tables/report.hpp"

namespace pzsim::cli {

// For the commands that run cells of the tables.
tables::Request tables_request(const CommonOptions& common, const TablesOptions& options, ProgressLine& progress);

} // namespace pzsim::cli
