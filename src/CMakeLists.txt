# One target for each layer, linking only downward.
foreach(layer support ir pipeline machine engine analysis profile api generate firmware kit tables cli)
  add_subdirectory(${layer})
endforeach()
