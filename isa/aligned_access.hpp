// Loads and stores at ra + i, for cores on which a misaligned one traps.
#pragma once

#include <pzsim/builder.hpp>

namespace pzsim::aligned {

using namespace uop;

// Only the offset's low bits enter the test, so that the JIT can merge the tests of one base.
inline U32 aligned_base(const Builder& b, const Operands& op, uint32_t bytes, pz_trap trap) {
    const U32 base = b.read(op.a);
    b.trap_if(((base + op.i % bytes) & (bytes - 1)).differs(0), trap, base + op.i);
    return base;
}

template <uint32_t Bytes, bool Signed = false>
struct Load {
    void operator()(Builder& b, const Operands& op) const {
        b.write(op.d, b.load(aligned_base(b, op, Bytes, PZ_TRAP_MISALIGNED_LOAD), op.i, Bytes, Signed));
    }
};

template <uint32_t Bytes>
struct Store {
    void operator()(Builder& b, const Operands& op) const {
        b.store(aligned_base(b, op, Bytes, PZ_TRAP_MISALIGNED_STORE), op.i, Bytes, b.read(op.b));
    }
};

} // namespace pzsim::aligned
