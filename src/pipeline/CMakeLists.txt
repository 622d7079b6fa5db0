add_library(pzsim_pipeline STATIC
  pipeline.cpp)
target_link_libraries(pzsim_pipeline PUBLIC pzsim_ir)
