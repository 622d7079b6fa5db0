#pragma once

#include <stdexcept>

namespace pzsim {

// Input that pzsim refuses. The message names the cause and the cure, and is fit to show to a user.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace pzsim
