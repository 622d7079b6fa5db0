// The ports of the module `bench`, which the driver sees.
input  logic        clock, reset,
input  logic [31:0] entry,
input  logic [7:0]  wait_states,
output logic        retired,     // in the cycle that the last clock edge ended
output logic [31:0] retired_pc
