/* ECDSA verification on B-233, and single operations in its two fields. */
#include <pzsim/b233.h>
#include <pzsim/kernel.h>

PZ_INPUT(qx);
PZ_INPUT(qy);
PZ_INPUT(r);
PZ_INPUT(s);
PZ_INPUT(digest);
PZ_OUTPUT(valid);

PZ_INPUT(operation);
PZ_INPUT(a);
PZ_INPUT(b);
PZ_OUTPUT(c);

/* The tables read this: the cycles in which the co-processor was at work. */
PZ_KEPT_ uint32_t pz_kernel_device_cycles;

static void verify(bool (*verifier)(const pz_b233_signed*)) {
    *(uint8_t*)pz_out_valid.data = verifier(&(pz_b233_signed){pz_in_qx.data, pz_in_qy.data, pz_in_r.data, pz_in_s.data,
                                                              pz_in_digest.data, pz_in_digest.size});
}

PZ_KERNEL(ecdsa_b233_base) {
    verify(pz_b233_verify_base);
}

PZ_KERNEL(ecdsa_b233_coprocessor) {
    verify(pz_b233_verify_coprocessor);
    pz_kernel_device_cycles = pz_b233.busy_cycles;
}

static void operate(volatile uint32_t (*operands)[PZ_B233_WORDS], void (*execute)(volatile void*, uint32_t)) {
    const uint32_t *a = pz_in_a.data, *b = pz_in_b.data;
    uint32_t* c = pz_out_c.data;
    for (size_t i = 0; i < PZ_B233_WORDS; i++) operands[0][i] = a[i], operands[1][i] = b[i];
    execute(operands, PZ_B233_COMMAND(*(const uint8_t*)pz_in_operation.data, 2, 0, 1));
    for (size_t i = 0; i < PZ_B233_WORDS; i++) c[i] = operands[2][i];
}

static void on_core(volatile void* operands, uint32_t command) {
    pz_b233_execute((void*)operands, command);
}

static void on_coprocessor(volatile void* operands __attribute__((unused)), uint32_t command) {
    pz_b233_start(command);
    pz_b233_wait();
}

PZ_KERNEL(b233_field_base) {
    uint32_t operands[3][PZ_B233_WORDS];
    operate(operands, on_core);
}

PZ_KERNEL(b233_field_coprocessor) {
    operate(pz_b233.operands, on_coprocessor);
    pz_kernel_device_cycles = pz_b233.busy_cycles;
}
