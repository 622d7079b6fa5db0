#include "engine/engine.hpp"

#include "engine/reference/reference_engine.hpp"

namespace pzsim {

Engine default_engine() {
    return Engine::Reference;
}

std::unique_ptr<ExecutionEngine> make_engine(Engine kind, System& system) {
    if (kind == Engine::Reference) return std::make_unique<ReferenceEngine>(system);
    throw Error{"the JIT needs an x86-64 processor with BMI2 and a build with PZSIM_JIT on; use --engine reference"};
}

} // namespace pzsim
