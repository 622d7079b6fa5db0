#include "engine/engine.hpp"

#include "engine/reference/reference_engine.hpp"
#ifdef PZSIM_JIT
#include "engine/jit/jit_engine.hpp"
#endif

namespace pzsim {

Engine default_engine() {
#ifdef PZSIM_JIT
    if (jit::HostCode::is_supported()) return Engine::Jit;
#endif
    return Engine::Reference;
}

std::unique_ptr<ExecutionEngine> make_engine(Engine kind, System& system) {
    if (kind == Engine::Reference) return std::make_unique<ReferenceEngine>(system);
#ifdef PZSIM_JIT
    if (jit::HostCode::is_supported()) return std::make_unique<jit::JitEngine>(system);
#endif
    throw Error{
        "the JIT needs an x86-64 processor with AVX2 and BMI2, and a build with PZSIM_JIT on; use --engine reference"};
}

} // namespace pzsim
