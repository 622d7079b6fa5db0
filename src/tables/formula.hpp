// The arithmetic of a derived cell: numbers, + - * /, brackets, and other cells as {ID} or {ID COUNT}.
#pragma once

#include <functional>
#include <string>

namespace pzsim::tables {

// `count` is "" for the cell's own figure.
using CellReader = std::function<double(const std::string& id, const std::string& count)>;

double evaluate_formula(const std::string& formula, const CellReader& read);

} // namespace pzsim::tables
