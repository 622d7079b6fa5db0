add_library(pzsim_pipeline STATIC
  back_end.cpp
  cache.cpp
  cached_fetch.cpp
  data_port.cpp
  execute_stage.cpp
  fetch_queue.cpp
  instruction_timing.cpp
  pipeline.cpp
  predictor.cpp)
# As one file, a whole cycle compiles to one function.
set_target_properties(pzsim_pipeline PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(pzsim_pipeline PUBLIC pzsim_ir)
