find_package(nlohmann_json REQUIRED)

add_library(pzsim_kit STATIC firmware_kit.cpp)
target_link_libraries(pzsim_kit PUBLIC pzsim::pzsim PRIVATE pzsim_support nlohmann_json::nlohmann_json)
add_dependencies(pzsim_kit firmware-kit)
