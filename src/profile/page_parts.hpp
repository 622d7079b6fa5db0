// The parts of a profile's page. Each returns markup.
#pragma once

#include "profile/wording.hpp"

namespace pzsim::profile {

// Gives each stall cause one colour throughout the page.
class Palette {
public:
    explicit Palette(const Profile& profile);

    // A class of page_style.css. Whatever is no stall has that of execution.
    std::string colour(const std::string& cause) const;
    // The cycles by cause. `full` cycles take the whole width.
    std::string bar(const Counters& counters, uint64_t full) const;

private:
    std::vector<std::string> causes_; // the largest first
};

// For a symbol, a path or a line of source, which may hold any bytes.
std::string as_html(std::string_view text);
std::string function_link(const Profile& profile, size_t function);

std::string flame_graph(const Profile& profile);
std::string annotated_code(const Profile& profile, const Palette& palette);
std::string pipeline_diagram(const Profile& profile, const Palette& palette);

} // namespace pzsim::profile
