// A leak check's findings as text, JSON and SARIF.
#pragma once

#include <pzsim/leak_check.hpp>

#include <nlohmann/json_fwd.hpp>

namespace pzsim::cli {

// Ends with a verdict.
std::string findings_text(const std::vector<Finding>& findings, size_t allowed = 0);
nlohmann::ordered_json findings_json(const std::vector<Finding>& findings);
// SARIF 2.1.0. Allowed findings are marked as suppressed.
nlohmann::ordered_json findings_sarif(const std::vector<Finding>& findings, const std::vector<Finding>& allowed,
                                      const std::string& firmware, bool ran_to_end);

} // namespace pzsim::cli
