/* A run of doubles in this machine's byte order: for each memory its fields and then its theta,
 * and last a checksum. Whatever fails the checksum is simply learned again. */
#include "core/search/state.h"

#include "core/math/linear.h"

#include <string.h>

/* Change this along with the meaning of any field, or of theta. */
enum { FORMAT = 2 };
enum {
    KERNEL,
    WARP,
    TREND,
    LOGS,
    STRETCHED,
    SHEARED,
    ADDITIVE,
    LEVELS,
    TURN,
    LOW,
    HIGH,
    PARAMETERS
};
enum { FITTED_AT = PARAMETERS + 1, FITTED_RANGE, HAS_OUTLIERS, TARGET_ONLY, FIELDS };

static double checksum(size_t memories, size_t count, const double *numbers)
{
    uint64_t sum = kg_mix_bits(FORMAT) + memories;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &numbers[i], sizeof bits);
        sum = kg_mix_bits(sum + bits);
    }
    return (double)(sum >> 11);
}

static kg_memory read_memory(double *at)
{
    const kg_form form = {
        .kernel = (kg_kernel_kind)at[KERNEL],
        .warp = (kg_warp_kind)at[WARP],
        .trend = (kg_trend_kind)at[TREND],
        .log_inputs = at[LOGS] != 0,
        .stretched = (uint32_t)at[STRETCHED],
        .sheared = at[SHEARED] != 0,
        .additive = at[ADDITIVE] != 0,
        .correlated_levels = at[LEVELS] != 0,
    };
    return (kg_memory){
        .choice = {form, (size_t)at[TURN], at[LOW], at[HIGH], (size_t)at[PARAMETERS], at + FIELDS},
        .fitted_at = (size_t)at[FITTED_AT],
        .fitted_range = at[FITTED_RANGE],
        .has_outliers = at[HAS_OUTLIERS] != 0,
        .target_only = at[TARGET_ONLY] != 0,
    };
}

static void write_memory(const kg_memory *memory, double *at)
{
    const kg_choice *choice = &memory->choice;
    at[KERNEL] = choice->form.kernel;
    at[WARP] = choice->form.warp;
    at[TREND] = choice->form.trend;
    at[LOGS] = choice->form.log_inputs;
    at[STRETCHED] = choice->form.stretched;
    at[SHEARED] = choice->form.sheared;
    at[ADDITIVE] = choice->form.additive;
    at[LEVELS] = choice->form.correlated_levels;
    at[TURN] = (double)choice->turn;
    at[LOW] = choice->low;
    at[HIGH] = choice->high;
    at[PARAMETERS] = (double)choice->parameter_count;
    at[FITTED_AT] = (double)memory->fitted_at;
    at[FITTED_RANGE] = memory->fitted_range;
    at[HAS_OUTLIERS] = memory->has_outliers;
    at[TARGET_ONLY] = memory->target_only;
    kg_copy(choice->parameter_count, choice->theta, at + FIELDS);
}

kg_memory *kg_state_read(kg_arena *arena, kg_state state, size_t count)
{
    kg_memory *memories = KG_NEW(arena, kg_memory, count);
    const size_t length = state.size / sizeof(double);
    if (length <= count * FIELDS || state.size % sizeof(double))
        return memories;
    double *at = memcpy(kg_doubles(arena, length), state.bytes, state.size);
    if (at[length - 1] != checksum(count, length - 1, at))
        return memories;
    for (size_t m = 0; m < count; m++) {
        memories[m] = read_memory(at);
        at += FIELDS + memories[m].choice.parameter_count;
    }
    return memories;
}

kg_state kg_state_write(kg_arena *arena, size_t count, const kg_memory *memories)
{
    size_t length = 1;
    for (size_t m = 0; m < count; m++)
        length += FIELDS + memories[m].choice.parameter_count;
    double *numbers = kg_doubles(arena, length), *at = numbers;
    for (size_t m = 0; m < count; m++) {
        write_memory(&memories[m], at);
        at += FIELDS + memories[m].choice.parameter_count;
    }
    *at = checksum(count, length - 1, numbers);
    return (kg_state){numbers, length * sizeof(double)};
}
