// The RAM of a core with request-and-grant ports.
logic i_request, i_grant, i_response, d_request, d_grant, d_response, d_write;
logic [3:0] d_bytes;
logic [31:0] i_address, i_read, d_address, d_read, d_data;

grant_port instructions (clock, reset, wait_states, i_request, 1'b0, 4'b0, i_address, 32'b0,
                         i_grant, i_response, i_read);
grant_port data (clock, reset, wait_states, d_request, d_write, d_bytes, d_address, d_data,
                 d_grant, d_response, d_read);
