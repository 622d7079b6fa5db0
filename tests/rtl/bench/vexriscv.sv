module bench (
    `include "ports.svh"
);
  logic i_cycle, i_strobe, i_acknowledge, d_cycle, d_strobe, d_acknowledge, d_write;
  logic [2:0] i_type, d_type;
  logic [3:0] d_bytes;
  logic [29:0] i_word, d_word;
  logic [31:0] i_read, d_read, d_data;

  wishbone_port instructions (clock, reset, wait_states, i_cycle && i_strobe, 1'b0, i_type, 4'b0, i_word, 32'b0,
                              i_acknowledge, i_read);
  wishbone_port data (clock, reset, wait_states, d_cycle && d_strobe, d_write, d_type, d_bytes, d_word, d_data,
                      d_acknowledge, d_read);

  VexRiscv core (
      .clk(clock), .reset(reset), .externalResetVector(entry),
      .timerInterrupt('0), .softwareInterrupt('0), .externalInterruptArray('0),
      .iBusWishbone_CYC(i_cycle), .iBusWishbone_STB(i_strobe), .iBusWishbone_CTI(i_type), .iBusWishbone_ADR(i_word),
      .iBusWishbone_ACK(i_acknowledge), .iBusWishbone_DAT_MISO(i_read), .iBusWishbone_ERR('0),
      .dBusWishbone_CYC(d_cycle), .dBusWishbone_STB(d_strobe), .dBusWishbone_CTI(d_type), .dBusWishbone_ADR(d_word),
      .dBusWishbone_WE(d_write), .dBusWishbone_SEL(d_bytes), .dBusWishbone_DAT_MOSI(d_data),
      .dBusWishbone_ACK(d_acknowledge), .dBusWishbone_DAT_MISO(d_read), .dBusWishbone_ERR('0));

  always_ff @(posedge clock) begin
    retired <= core.lastStageIsFiring;
    retired_pc <= core.lastStagePc;
  end
endmodule
