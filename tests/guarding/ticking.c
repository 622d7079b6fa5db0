/* Linked into any program, this interrupts it all the time, at uneven distances. The program fails with status 3 unless
 * many of the interrupts came inside the zone. With -DCOPY_FRAME, the handler saves the registers to RAM. */
#include <pzsim/trap.h>
#include <unistd.h>

static unsigned ticks, ticks_in_zone;
pz_frame saved_frame;

static pz_frame* on_tick(pz_frame* frame, pz_trap_cause cause) {
    if (cause != PZ_TIMER) pz_trap_abort(frame);
    ticks_in_zone += pz_is_in_scratchpad(frame);
#ifdef COPY_FRAME
    saved_frame = *frame;
#endif
    pz_timer_start(100 + ++ticks * 37 % 128);
    return frame;
}

__attribute__((constructor)) static void start_ticking(void) {
    pz_trap_install(on_tick);
    pz_timer_start(1);
}

__attribute__((destructor)) static void stop_ticking(void) {
    pz_timer_stop();
    if (ticks_in_zone < 10) _exit(3);
}
