#include "summarize/formats/profile/perf_data_stack.h"

#include "base/input_limits.h"
#include "summarize/model/view.h"

#define CONTEXT_USER_DEFERRED ((uint64_t)-640)

static CodePlace *add_address(StackBuilder *builder, const AddressSpace *space, uint64_t address,
                              bool is_kernel) {
    CodePlace *place =
        modules_place(builder->modules, space_find(space, address), address, is_kernel);
    if (!builder->frames.len) {
        place_count_sample(place);
        builder->leaf = place;
    }
    Ids frames = place_frames(place);
    PUSH_ALL(&builder->modules->header->reader->scratch, &builder->frames, frames);
    return place;
}

// How perf numbers a machine's registers.
typedef struct {
    Architecture architecture;
    const char *name;
    uint64_t usual_mask;
    unsigned pc;
    unsigned link_register;         // 0 if it has none
    const uint8_t *by_dwarf_number; // NULL if the two numberings agree
} RegisterLayout;

static const RegisterLayout *find_layout(const PerfHeader *header, const Sample *sample) {
    static const uint8_t x86_64[] = {0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8};
    static const RegisterLayout layouts[] = {
        {.architecture =
             {.count = 17, .stack_pointer = 7, .frame_pointer = 6, .code_mask = UINT64_MAX},
         .name = "x86_64",
         .usual_mask = 0xff0fff,
         .pc = 8,
         .by_dwarf_number = x86_64},
        {.architecture =
             {.count = 32, .stack_pointer = 31, .frame_pointer = 29, .code_mask = UINT64_MAX >> 16},
         .name = "aarch64",
         .usual_mask = 0x1ffffffff,
         .pc = 32,
         .link_register = 30},
    };
    uint64_t mask = sample->event->attr.sample_regs_user;
    for (size_t i = 0; i < COUNT_OF(layouts) && !sample->has_32_bit_registers; i++)
        if (header->machine.len
                ? str_is(header->machine, layouts[i].name)
                : mask == layouts[i].usual_mask || mask == UINT64_C(1) << layouts[i].link_register)
            return &layouts[i];
    return NULL;
}

static UnwindState first_state(const RegisterLayout *layout, const Sample *sample) {
    uint64_t values[64] = {0}, mask = sample->event->attr.sample_regs_user;
    Cursor cursor = {sample->registers};
    for (; mask; mask &= mask - 1)
        values[__builtin_ctzll(mask)] = cursor_u64(&cursor);
    UnwindState state = {.architecture = &layout->architecture,
                         .pc = values[layout->pc],
                         .was_interrupted = true,
                         .stack = sample->stack};
    for (unsigned i = 0; i < layout->architecture.count; i++)
        state.registers[i] = values[layout->by_dwarf_number ? layout->by_dwarf_number[i] : i];
    state.stack_start = state.registers[layout->architecture.stack_pointer];
    return state;
}

// On AArch64, a function that calls nothing may keep its return address in the link register, so
// the frame pointers skip its caller. perf records that register. Gives 0 unless the function's
// call frame information says that the address is still there.
static uint64_t caller_in_link_register(CodePlace *leaf, const PerfHeader *header,
                                        const Sample *sample) {
    const RegisterLayout *layout =
        sample && sample->registers.len ? find_layout(header, sample) : NULL;
    if (!layout || !layout->link_register ||
        !(sample->event->attr.sample_regs_user >> layout->link_register & 1))
        return 0;
    UnwindState state = first_state(layout, sample);
    state.stack = S("");
    return place_unwind(leaf, &state) == UNWIND_STEPPED ? state.pc : 0;
}

// A return address can lie on the next line, or even in the next function, so the byte before it
// stands for the call. Gives the cookie of user frames that were deferred, or 0. `sample` may be
// NULL.
static uint64_t add_chain(StackBuilder *builder, uint32_t pid, Str chain, const Sample *sample) {
    static const AddressSpace of_guest;
    const AddressSpace *user = tasks_space(builder->tasks, pid);
    const AddressSpace *kernel = tasks_space(builder->tasks, KERNEL_PID);
    bool is_return = false;
    uint64_t context = PERF_CONTEXT_USER, skipped = 0;
    for (Cursor cursor = {chain}; cursor.rest.len;) {
        uint64_t address = cursor_u64(&cursor);
        if (address == CONTEXT_USER_DEFERRED)
            return cursor_u64(&cursor);
        if (address >= PERF_CONTEXT_MAX) {
            context = address;
        } else if (context != PERF_CONTEXT_USER) {
            bool is_kernel = context == PERF_CONTEXT_KERNEL;
            add_address(builder, is_kernel ? kernel : &of_guest, address - is_return, is_kernel);
        } else if (!is_return) {
            skipped = caller_in_link_register(add_address(builder, user, address, false),
                                              builder->modules->header, sample);
            if (skipped)
                add_address(builder, user, skipped - 1, false);
        } else {
            if (address != skipped)
                add_address(builder, user, address - 1, false);
            skipped = 0;
        }
        is_return = address < PERF_CONTEXT_MAX;
    }
    return 0;
}

static void add_unwound(StackBuilder *builder, const Sample *sample) {
    const RegisterLayout *layout = find_layout(builder->modules->header, sample);
    if (!layout) {
        builder->has_foreign_stacks = true;
        return;
    }
    const AddressSpace *space = tasks_space(builder->tasks, sample->pid);
    UnwindState state = first_state(layout, sample);
    UnwindResult result = UNWIND_STEPPED;
    while (result == UNWIND_STEPPED && builder->frames.len < LIMIT_STACK_DEPTH)
        result = place_unwind(add_address(builder, space, state.pc - !state.was_interrupted, false),
                              &state);
    builder->unwound++;
    // The kernel copies nothing from a stack whose top page is just being faulted in.
    builder->outgrown += result == UNWIND_OUT_OF_STACK && sample->stack.len;
}

// The kernel ends a chain at its limit without a sign, so one of just that length was likely cut.
static bool is_at_limit(const struct perf_event_attr *attr, Str chain) {
    size_t addresses = 0;
    for (Cursor cursor = {chain}; cursor.rest.len;)
        addresses += cursor_u64(&cursor) < PERF_CONTEXT_MAX;
    return addresses == (attr->sample_max_stack ? attr->sample_max_stack : PERF_MAX_STACK_DEPTH);
}

void stack_add_user_chain(StackBuilder *builder, uint32_t pid, Str chain) {
    builder->cut += is_at_limit(&builder->modules->header->events.items[0].attr, chain);
    add_chain(builder, pid, chain, NULL);
}

uint64_t stack_of_sample(StackBuilder *builder, const Sample *sample, bool is_in_kernel) {
    const struct perf_event_attr *attr = &sample->event->attr;
    builder->frames.len = 0;
    builder->all++;
    builder->cut += is_at_limit(attr, sample->chain);
    uint64_t cookie = add_chain(builder, sample->pid, sample->chain, sample);
    if (!builder->frames.len && is_in_kernel)
        add_address(builder, tasks_space(builder->tasks, KERNEL_PID), sample->ip, true);
    bool has_user_chain = (sample->chain.len && !attr->exclude_callchain_user) || cookie;
    if (sample->registers.len && attr->sample_type & PERF_SAMPLE_STACK_USER && !has_user_chain)
        add_unwound(builder, sample);
    if (!builder->frames.len && !cookie)
        add_address(builder, tasks_space(builder->tasks, sample->pid), sample->ip, false);
    return cookie;
}

void stacks_doubt(const StackBuilder *builder) {
    enum { NOTICEABLE_PCT = 1, MISLEADING_PCT = 10 };
    Reader *reader = builder->modules->header->reader;
    double outgrown_pct = percent_of((double)builder->outgrown, (double)builder->unwound);
    if (outgrown_pct >= NOTICEABLE_PCT)
        READER_DOUBT(reader, outgrown_pct >= MISLEADING_PCT ? DOUBT_BROKEN_STACKS : DOUBT_ROUGH,
                     "%.0f%% of the stacks are deeper than the part that perf copied, and lack "
                     "their outer callers",
                     outgrown_pct)
            ->advice = S("record with --call-graph dwarf,65528");
    double cut_pct = percent_of((double)builder->cut, (double)builder->all);
    if (cut_pct >= NOTICEABLE_PCT)
        READER_DOUBT(
            reader, DOUBT_BROKEN_STACKS,
            "%.0f%% of the stacks are deeper than the kernel follows, and lack their outer callers",
            cut_pct)
            ->advice = S("raise the sysctl kernel.perf_event_max_stack, or record with "
                         "--call-graph dwarf,65528");
    if (builder->has_foreign_stacks)
        READER_DOUBT(
            reader, DOUBT_BROKEN_STACKS,
            "only stacks of x86-64 and AArch64 can be unwound, so these lack their callers")
            ->advice = S("convert the file with perf script");
}
