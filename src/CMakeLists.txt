# One target for each layer, linking only downward.
foreach(layer support ir pipeline machine engine analysis api generate cli)
  add_subdirectory(${layer})
endforeach()
