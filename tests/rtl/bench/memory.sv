// One RAM behind independent instruction and data ports. The driver holds its bytes.
package ram;
  import "DPI-C" function int unsigned ram_read(input int unsigned address);
  import "DPI-C" function void ram_write(input int unsigned address, input int unsigned data,
                                         input int unsigned byte_enables);
endpackage

// Request, grant and response, one access at a time. The response comes 1 + wait_states cycles after the grant.
module grant_port (
    input  logic        clock, reset,
    input  logic [7:0]  wait_states,
    input  logic        request, write,
    input  logic [3:0]  byte_enables,
    input  logic [31:0] address, write_data,
    output logic        grant, response,
    output logic [31:0] read_data
);
  logic [8:0] cycles_left;
  assign grant = cycles_left <= 1;
  assign response = cycles_left == 1;

  always_ff @(posedge clock) begin
    if (reset) begin
      cycles_left <= 0;
    end else if (request && grant) begin
      cycles_left <= wait_states + 9'd1;
      if (write) ram::ram_write(address, write_data, 32'(byte_enables));
      else read_data <= ram::ram_read(address);
    end else if (cycles_left != 0) begin
      cycles_left <= cycles_left - 1;
    end
  end
endmodule

// Wishbone with a registered acknowledge and bursts. Each word takes wait_states cycles more.
module wishbone_port (
    input  logic        clock, reset,
    input  logic [7:0]  wait_states,
    input  logic        request, write,
    input  logic [2:0]  cycle_type,
    input  logic [3:0]  byte_enables,
    input  logic [29:0] word,
    input  logic [31:0] write_data,
    output logic        acknowledge,
    output logic [31:0] read_data
);
  logic [7:0] waited;
  wire burst_goes_on = acknowledge && cycle_type == 3'b010;
  wire is_wanted = !reset && request && (!acknowledge || burst_goes_on);

  always_ff @(posedge clock) begin
    acknowledge <= is_wanted && waited == wait_states;
    waited <= is_wanted && waited != wait_states ? waited + 1 : 0;
    if (is_wanted && !write) read_data <= ram::ram_read({word + 30'(burst_goes_on), 2'b00});
    if (acknowledge && write) ram::ram_write({word, 2'b00}, write_data, 32'(byte_enables));
  end
endmodule
