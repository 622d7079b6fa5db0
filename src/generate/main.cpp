// A build tool that writes what derives from an extension's records:
//   pzsim-generate intrinsics EXTENSION CORE OUT.h
//   pzsim-generate manual EXTENSION OUT.md
#include "catalog.hpp"
#include "generate/generate.hpp"

#include <fmt/core.h>

#include <fstream>

namespace {

template <class Item, size_t Count>
const Item& named(const std::array<const Item*, Count>& items, std::string_view name) {
    for (const Item* item : items)
        if (name == item->name) return *item;
    throw std::invalid_argument{fmt::format("nothing built in is called {}", name)};
}

std::string generate(const std::vector<std::string_view>& arguments) {
    using namespace pzsim;
    if (arguments.size() == 4 && arguments[0] == "intrinsics")
        return intrinsics_header(named(built_in_extensions, arguments[1]), named(built_in_cores, arguments[2]));
    if (arguments.size() == 3 && arguments[0] == "manual")
        return instruction_manual(named(built_in_extensions, arguments[1]));
    throw std::invalid_argument{"give 'intrinsics EXTENSION CORE OUT.h' or 'manual EXTENSION OUT.md'"};
}

} // namespace

int main(int count, char** arguments) {
    try {
        const std::string text = generate({arguments + 1, arguments + count});
        if (!(std::ofstream{arguments[count - 1]} << text << std::flush))
            throw std::runtime_error{fmt::format("can't write {}", arguments[count - 1])};
        return 0;
    } catch (const std::exception& problem) {
        std::fprintf(stderr, "pzsim-generate: %s\n", problem.what());
        return 1;
    }
}
