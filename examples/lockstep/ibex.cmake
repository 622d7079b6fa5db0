# Sets `result` to the arguments with which Verilator finds Ibex, with its RVFI ports, in the checkout `ibex`.
function(ibex_arguments result ibex)
  set(shims "${ibex}/dv/uvm/core_ibex/common/prim")
  set(lowrisc "${ibex}/vendor/lowrisc_ip")
  set(primitives ram_1p secded util mubi cipher count)
  list(TRANSFORM primitives REPLACE ".+" "${lowrisc}/ip/prim/rtl/prim_\\0_pkg.sv")
  set(${result} -DRVFI -DSYNTHESIS -y "${ibex}/rtl" -y "${shims}" -y "${lowrisc}/ip/prim/rtl"
      -y "${lowrisc}/ip/prim_generic/rtl" -y "${lowrisc}/dv/sv/dv_utils"
      "${shims}/prim_pkg.sv" ${primitives} "${ibex}/rtl/ibex_pkg.sv" PARENT_SCOPE)
endfunction()
