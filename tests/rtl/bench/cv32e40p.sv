module bench (
    `include "ports.svh"
);
  `include "grant_ports.svh"

  cv32e40p_top core (
      .clk_i(clock), .rst_ni(!reset), .boot_addr_i(entry), .fetch_enable_i('1),
      .instr_req_o(i_request), .instr_gnt_i(i_grant), .instr_rvalid_i(i_response), .instr_addr_o(i_address),
      .instr_rdata_i(i_read),
      .data_req_o(d_request), .data_gnt_i(d_grant), .data_rvalid_i(d_response), .data_addr_o(d_address),
      .data_we_o(d_write), .data_be_o(d_bytes), .data_wdata_o(d_data), .data_rdata_i(d_read),
      .pulp_clock_en_i('0), .scan_cg_en_i('0), .mtvec_addr_i('0), .hart_id_i('0), .irq_i('0),
      .debug_req_i('0), .dm_halt_addr_i('0), .dm_exception_addr_i('0));

  always_ff @(posedge clock) begin
    retired <= core.core_i.id_stage_i.minstret;
    retired_pc <= core.core_i.pc_id;
  end
endmodule
