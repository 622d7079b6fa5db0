#include "tables/formula.hpp"

#include <fmt/core.h>
#include <pzsim/error.hpp>

#include <sstream>

namespace pzsim::tables {
namespace {

class Parser {
public:
    Parser(const std::string& formula, const CellReader& read) : text_(formula), read_(read) {}

    double whole() {
        const double value = sum();
        require((text_ >> std::ws).eof());
        return value;
    }

private:
    void require(bool holds) const {
        if (!holds) throw Error{fmt::format("can't read the formula '{}'; docs/tables.md has the form", text_.str())};
    }

    bool take(char sign) { return (text_ >> std::ws).peek() == sign && text_.ignore(); }

    double sum() {
        for (double value = product();;) {
            if (take('+'))
                value += product();
            else if (take('-'))
                value -= product();
            else
                return value;
        }
    }

    double product() {
        for (double value = factor();;) {
            if (take('*'))
                value *= factor();
            else if (take('/'))
                value /= factor();
            else
                return value;
        }
    }

    double factor() {
        double value = 0;
        if (take('(')) {
            value = sum();
            require(take(')'));
        } else if (take('{')) {
            std::string reference, id, count;
            require(std::getline(text_, reference, '}').good());
            std::istringstream{reference} >> id >> count;
            value = read_(id, count);
        } else {
            require(bool(text_ >> value));
        }
        return value;
    }

    std::istringstream text_;
    const CellReader& read_;
};

} // namespace

double evaluate_formula(const std::string& formula, const CellReader& read) {
    return Parser{formula, read}.whole();
}

} // namespace pzsim::tables
