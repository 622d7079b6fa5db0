module bench (
    `include "ports.svh"
);
  `include "grant_ports.svh"

  logic completed, trapped;
  assign retired = completed && !trapped;

  ibex_top core (
      .clk_i(clock), .rst_ni(!reset), .boot_addr_i(entry - 32'h80), .fetch_enable_i(ibex_pkg::IbexMuBiOn),
      .instr_req_o(i_request), .instr_gnt_i(i_grant), .instr_rvalid_i(i_response), .instr_addr_o(i_address),
      .instr_rdata_i(i_read),
      .data_req_o(d_request), .data_gnt_i(d_grant), .data_rvalid_i(d_response), .data_addr_o(d_address),
      .data_we_o(d_write), .data_be_o(d_bytes), .data_wdata_o(d_data), .data_rdata_i(d_read),
      .rvfi_valid(completed), .rvfi_trap(trapped), .rvfi_pc_rdata(retired_pc),
      .scan_rst_ni('1), .test_en_i('0), .ram_cfg_i('0), .hart_id_i('0), .debug_req_i('0),
      .instr_rdata_intg_i('0), .instr_err_i('0), .data_rdata_intg_i('0), .data_err_i('0),
      .irq_software_i('0), .irq_timer_i('0), .irq_external_i('0), .irq_fast_i('0), .irq_nm_i('0),
      .scramble_key_valid_i('0), .scramble_key_i('0), .scramble_nonce_i('0));
endmodule
