add_library(pzsim_profile STATIC
  annotated_code.cpp
  callgrind.cpp
  function_table.cpp
  loop_finder.cpp
  page.cpp
  page_parts.cpp
  summary.cpp
  text.cpp
  wording.cpp)
pzsim_embed(pzsim_profile profile_page_files
  "${CMAKE_CURRENT_SOURCE_DIR}/page_style.css" "${CMAKE_CURRENT_SOURCE_DIR}/page_script.js")
target_link_libraries(pzsim_profile PUBLIC pzsim_engine pzsim_analysis)
