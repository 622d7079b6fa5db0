/* Two tasks encrypt with keys of their own under a timer-driven scheduler. Built for a machine with any zone.guard, it
 * follows that policy, and prints the cycles that the same work took. */
#include "../common/demonstration.h"

#include <pzsim/trap.h>
#include <pzsim/zone.h>

#ifndef SLICE_CYCLES
#define SLICE_CYCLES 50000 /* 1 ms */
#endif
enum { TASKS = 2, JOBS = 50, BLOCKS_PER_JOB = 8, OTHER_WORK = 2000 };

enum request { START, ENTER_ZONE, RUN_JOB, FINISH };

static struct task {
    const char* word;
    pz_frame* frame;
    volatile enum request request;
    volatile bool holds_zone;
    bool has_finished;
    int jobs_done;
    uint8_t blocks[JOBS + 1][BLOCK_BYTES];
    uint8_t stack[1024];
} tasks[TASKS] = {{.word = "first"}, {.word = "second"}};

/* ---- The tasks ---- */

/* It starts from the key and changes nothing that it reads, so it can be run again if the zone is erased under it. */
static void job(void* argument) {
    struct task* task = argument;
    uint8_t key[KEY_BYTES], block[BLOCK_BYTES];
    pz_aes_small aes;
    make_up_key(key, task->word);
    pz_aes_small_init(&aes, key, sizeof key, PZ_ENCRYPT);
    memcpy(block, task->blocks[task->jobs_done], sizeof block);
    for (int n = 0; n < BLOCKS_PER_JOB; n++) pz_aes_small_block(&aes, block, block);
    pz_public(block, sizeof block);
    memcpy(task->blocks[task->jobs_done + 1], block, sizeof block);
}

/* Never inlined, so that it is the same code under every policy. */
__attribute__((noinline)) static void other_work(void) {
    for (volatile int n = 0; n < OTHER_WORK; n++) continue;
}

static void ask(struct task* task, enum request request) {
    task->request = request;
    pz_system_call();
}

static void run_job_in_zone(struct task* task) {
    switch (PZ_ZONE_GUARD) {
    case PZ_GUARD_ERASE: pz_zone_call(job, task); break;
    case PZ_GUARD_PARTITION: pz_zone_call_on(job, task, pz_zone_partition_top(task - tasks)); break;
    case PZ_GUARD_PRIVILEGED: ask(task, RUN_JOB); break;
    case PZ_GUARD_NONE: /* the tasks take turns by agreement, and each can read what the other leaves */
    case PZ_GUARD_EXCLUSIVE:
        while (!task->holds_zone) ask(task, ENTER_ZONE);
        pz_zone_call(job, task);
        task->holds_zone = false;
    }
}

static void task_main(void* argument) {
    struct task* task = argument;
    for (; task->jobs_done < JOBS; task->jobs_done++) {
        run_job_in_zone(task);
        other_work();
    }
    ask(task, FINISH);
}

/* ---- The scheduler ---- */

static struct task* running;
static pz_frame* main_frame;
static unsigned switches, restarts;

static pz_frame* new_frame(struct task* task) {
    pz_frame* frame = pz_frame_new(task_main, task, task->stack + sizeof task->stack);
#ifdef __riscv
    pz_frame_drop_privilege(frame);
#endif
    return frame;
}

static struct task* other_than(const struct task* task) {
    return &tasks[task == &tasks[0]];
}

static pz_frame* resume(struct task* task) {
    running = task;
    pz_zone_task(task - tasks);
    pz_timer_start(SLICE_CYCLES);
    return task->frame;
}

static pz_frame* switch_tasks(pz_frame* frame) {
    struct task* next = other_than(running);
    running->frame = frame;
    if (next->has_finished) return running->has_finished ? main_frame : resume(running);
    /* The saved registers are about to be erased with the rest, so the job must start again. */
    if (PZ_ZONE_GUARD == PZ_GUARD_ERASE && pz_is_in_scratchpad(frame)) {
        running->frame = new_frame(running);
        restarts++;
    }
    switches++;
    return resume(next);
}

static pz_frame* on_trap(pz_frame* frame, pz_trap_cause cause) {
    if (cause == PZ_OTHER_TRAP) pz_trap_abort(frame);
    if (cause == PZ_TIMER) return switch_tasks(frame);
    switch (running == NULL ? START : running->request) {
    case START: main_frame = frame; return resume(&tasks[0]);
    case ENTER_ZONE:
        if (other_than(running)->holds_zone) return switch_tasks(frame);
        pz_zone_owner(running - tasks);
        running->holds_zone = true;
        break;
    case RUN_JOB: pz_zone_call(job, running); break;
    case FINISH:
        running->has_finished = true;
        pz_timer_stop();
        return switch_tasks(frame);
    }
    return frame;
}

int main(void) {
#ifdef __riscv
    /* PMP lets user mode use all memory, so that only the zone's guard is at work. */
    __asm__ volatile("csrw pmpaddr0, %0\n csrwi pmpcfg0, 0x1f" ::"r"(-1));
#endif
    for (int n = 0; n < TASKS; n++) tasks[n].frame = new_frame(&tasks[n]);
    pz_trap_install(on_trap);
    const uint64_t start = pz_cycles();
    pz_system_call();
    const uint64_t cycles = pz_cycles() - start;

    for (int n = 0; n < TASKS; n++) show_bytes(tasks[n].word, tasks[n].blocks[JOBS]);
    printf("%llu cycles, %u switches, %u jobs started again\n", cycles, switches, restarts);
    return 0;
}
