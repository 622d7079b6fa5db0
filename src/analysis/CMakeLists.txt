add_library(pzsim_analysis STATIC
  listing.cpp
  region_meter.cpp)
target_link_libraries(pzsim_analysis PUBLIC pzsim_machine)
