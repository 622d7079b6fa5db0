#include "cli/findings.hpp"
#include "cli/run_addition.hpp"

#include <pzsim/allow_list.hpp>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace pzsim::cli {
namespace {

class Check final : public RunAddition {
public:
    Check(const CommonOptions& common, const RunOptions& run, const CheckOptions& options)
        : options_(options), firmware_(run.firmware), stdout_is_taken_(options.sarif == "-" || common.json == "-") {
        for (const std::string& path : options.allow) allow_list_.add_file(path);
    }

    Paths paths() const override {
        Paths paths{{{"--sarif", options_.sarif}}};
        for (const std::string& path : options_.allow) paths.inputs.push_back({"the allow list", path});
        return paths;
    }

    void prepare(Machine& machine) override {
        LeakCheck check{machine};
        for (const std::string& symbol : options_.secrets) check.secret_symbol(symbol);
        for (const std::string& symbol : options_.publics) {
            if (std::ranges::count(options_.secrets, symbol) > 0)
                throw Error{fmt::format("'{}' is both --secret and --public; drop one, or call pz_public when it "
                                        "becomes public",
                                        symbol)};
            check.public_symbol(symbol);
        }
    }

    void collect(Machine& machine) override {
        const LeakCheck check{machine};
        has_read_secret_ = check.has_read_secret();
        for (const Finding& finding : check.findings())
            (allow_list_.allows(finding) ? allowed_ : findings_).push_back(finding);
    }

    int conclude(nlohmann::ordered_json& document, std::optional<int> cut_short) override {
        if (!has_read_secret_ && findings_.empty() && !cut_short) {
            throw Error{fmt::format("{}: no secret was read, so the check shows nothing; name one with --secret SYMBOL "
                                    "or call pz_secret, and keep the compiler from folding it into the code (volatile)",
                                    firmware_)};
        }
        if (!cut_short || !findings_.empty())
            fmt::print(stdout_is_taken_ ? stderr : stdout, "{}", findings_text(findings_, allowed_.size()));
        for (const std::string& entry : cut_short ? std::vector<std::string>{} : allow_list_.unused(allowed_))
            fmt::print(stderr, "pzsim: {} allows nothing that was found\n", entry);

        document["findings"] = findings_json(findings_);
        document["allowed"] = findings_json(allowed_);
        document["secrets"] = options_.secrets;
        document["publics"] = options_.publics;
        if (!options_.sarif.empty())
            write_json(options_.sarif, findings_sarif(findings_, allowed_, firmware_, !cut_short));
        return findings_.empty() ? cut_short.value_or(0) : status::leak;
    }

private:
    const CheckOptions& options_;
    std::string firmware_;
    bool stdout_is_taken_;
    AllowList allow_list_;
    bool has_read_secret_ = false;
    std::vector<Finding> findings_, allowed_;
};

} // namespace

int check_command(const CommonOptions& common, const RunOptions& run, const CheckOptions& options) {
    Check check{common, run, options};
    return run_with(common, run, check);
}

} // namespace pzsim::cli
