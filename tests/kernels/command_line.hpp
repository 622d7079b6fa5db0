// Runs the pzsim command as a user does.
#pragma once

#include "support/catch.hpp"
#include "support/tools.hpp"

#include <nlohmann/json.hpp>

#include <sstream>

namespace pzsim::test {

// The words of `line`, and then `more`.
inline Finished pzsim_run(const std::string& line, const std::vector<std::string>& more = {}) {
    std::istringstream words{line};
    std::vector<std::string> arguments{std::istream_iterator<std::string>{words}, {}};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return run_pzsim(arguments);
}

inline nlohmann::json pzsim_json(const std::string& line) {
    const Finished finished = pzsim_run(line + " --json -");
    INFO(line << "\n" << finished.errors);
    REQUIRE(finished.status == 0);
    return nlohmann::json::parse(finished.output);
}

// The first block of C on a page of the manual.
inline std::string example_in(const std::string& page) {
    const std::string text = read_file(source_path(page));
    const size_t begin = text.find("```c\n") + 5;
    return text.substr(begin, text.find("```", begin) - begin);
}

inline std::string compile(const ScratchFolder& folder, const std::string& source, const std::string& machine) {
    const Finished built =
        run_pzsim({"cc", "--machine", machine, folder.write("a.c", source), "-o", folder.path("a.elf")});
    INFO(built.errors);
    REQUIRE(built.status == 0);
    return folder.path("a.elf");
}

} // namespace pzsim::test
