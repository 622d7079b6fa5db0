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
target_link_libraries(pzsim_pipeline PUBLIC pzsim_ir)
