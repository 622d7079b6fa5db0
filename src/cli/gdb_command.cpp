#include "cli/run_addition.hpp"

#include <pzsim/gdb_server.hpp>

#include <fmt/core.h>

namespace pzsim::cli {
namespace {

class Debugging final : public RunAddition {
public:
    explicit Debugging(uint16_t port) : port_(port) {}

    void prepare(Machine& machine) override {
        server_.emplace(machine, port_);
        fmt::print(stderr, "pzsim: waiting for GDB; give it 'target remote 127.0.0.1:{}'\n", server_->port());
    }

    Stop run(Machine&, uint64_t cycles) override { return server_->run(cycles); }
    std::string_view own_reason() const override { return server_->was_killed() ? "killed" : ""; }
    void release() override { server_.reset(); }

private:
    uint16_t port_;
    std::optional<GdbServer> server_;
};

} // namespace

int gdb_command(const CommonOptions& common, const RunOptions& run, uint16_t port) {
    Debugging debugging{port};
    return run_with(common, run, debugging);
}

} // namespace pzsim::cli
