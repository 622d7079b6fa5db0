// Compares a run with an earlier one's --json, for a project's CI.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <map>
#include <string>
#include <vector>

namespace pzsim::cli {

class Baseline {
public:
    // `tolerance` is a percentage as typed, or "" for none. Throws Error if either is of no use.
    Baseline(std::string path, const std::string& tolerance);

    // The functions that it measured, which the new run must measure too.
    const std::vector<std::string>& measured() const { return old_.measured; }
    // Whether cycles, stack and measured functions are all within the tolerance. Says so on stderr, or else what grew,
    // and adds the same to the document.
    bool is_met_by(nlohmann::ordered_json& document, bool quiet) const;

    using Amounts = std::map<std::string, uint64_t>;
    struct Figures {
        std::string machine;
        Amounts limited;   // what must not rise
        Amounts functions; // their own cycles
        std::vector<std::string> measured{};
    };

private:
    std::string path_;
    double tolerance_percent_ = 0;
    Figures old_;
};

} // namespace pzsim::cli
