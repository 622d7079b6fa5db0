add_library(pzsim_engine STATIC
  engine.cpp
  profile/call_stack.cpp
  profile/call_tree.cpp
  profile/ledger.cpp
  reference/core_program.cpp
  reference/interpreter.cpp
  reference/record_maker.cpp
  reference/reference_engine.cpp)
target_link_libraries(pzsim_engine PUBLIC pzsim_machine)
# These inline all that they can see, which in one joined file takes the compiler many minutes.
set_source_files_properties(reference/interpreter.cpp reference/reference_engine.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(PZSIM_JIT)
  find_package(asmjit REQUIRED)
  target_sources(pzsim_engine PRIVATE
    jit/block_builder.cpp
    jit/budget.cpp
    jit/call_out.cpp
    jit/conventions.cpp
    jit/cycle_recorder.cpp
    jit/jit_engine.cpp
    jit/loops.cpp
    jit/optimiser.cpp
    jit/profile_counters.cpp
    jit/range_checker.cpp
    jit/region_builder.cpp
    jit/reordering.cpp
    jit/stepper.cpp
    jit/steps.cpp
    jit/translations.cpp
    jit/x86/host_code.cpp
    jit/x86/lowering.cpp
    jit/x86/op_emitter.cpp
    jit/x86/profile_emitter.cpp
    jit/x86/region_emitter.cpp
    jit/x86/register_allocator.cpp
    jit/x86/runtime.cpp)
  target_compile_definitions(pzsim_engine PRIVATE PZSIM_JIT)
  target_link_libraries(pzsim_engine PRIVATE asmjit::asmjit)
endif()
