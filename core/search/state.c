/* A run of doubles in this machine's byte order: for each choice its fields and then its theta,
 * and last a checksum. Whatever fails the checksum is simply learned again. */
#include "core/search/state.h"

#include "core/math/linear.h"

#include <string.h>

/* Change this along with the meaning of any field, or of theta. */
enum { FORMAT = 1 };
enum { KERNEL, WARP, TREND, LOGS, SHEARED, LEVELS, TURN, FITTED_AT, LOW, HIGH, PARAMETERS, FIELDS };

static double checksum(size_t choices, size_t count, const double *numbers)
{
    uint64_t sum = kg_mix_bits(FORMAT) + choices;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &numbers[i], sizeof bits);
        sum = kg_mix_bits(sum + bits);
    }
    return (double)(sum >> 11);
}

kg_choice *kg_state_read(kg_arena *arena, kg_state state, size_t count)
{
    kg_choice *choices = KG_NEW(arena, kg_choice, count);
    const size_t length = state.size / sizeof(double);
    if (length <= count * FIELDS || state.size % sizeof(double))
        return choices;
    double *at = memcpy(kg_doubles(arena, length), state.bytes, state.size);
    if (at[length - 1] != checksum(count, length - 1, at))
        return choices;
    for (size_t c = 0; c < count; c++) {
        choices[c] = (kg_choice){
            .form = {(kg_kernel_kind)at[KERNEL], (kg_warp_kind)at[WARP], (kg_trend_kind)at[TREND],
                     at[LOGS] != 0, at[SHEARED] != 0, at[LEVELS] != 0},
            .turn = (size_t)at[TURN],
            .fitted_at = (size_t)at[FITTED_AT],
            .low = at[LOW],
            .high = at[HIGH],
            .parameter_count = (size_t)at[PARAMETERS],
            .theta = at + FIELDS,
        };
        at += FIELDS + choices[c].parameter_count;
    }
    return choices;
}

kg_state kg_state_write(kg_arena *arena, size_t count, const kg_choice *choices)
{
    size_t length = 1;
    for (size_t c = 0; c < count; c++)
        length += FIELDS + choices[c].parameter_count;
    double *numbers = kg_doubles(arena, length), *at = numbers;
    for (const kg_choice *choice = choices; choice < choices + count; choice++) {
        const double fields[FIELDS] = {
            [KERNEL] = choice->form.kernel,
            [WARP] = choice->form.warp,
            [TREND] = choice->form.trend,
            [LOGS] = choice->form.log_inputs,
            [SHEARED] = choice->form.sheared,
            [LEVELS] = choice->form.correlated_levels,
            [TURN] = (double)choice->turn,
            [FITTED_AT] = (double)choice->fitted_at,
            [LOW] = choice->low,
            [HIGH] = choice->high,
            [PARAMETERS] = (double)choice->parameter_count,
        };
        kg_copy(FIELDS, fields, at);
        kg_copy(choice->parameter_count, choice->theta, at + FIELDS);
        at += FIELDS + choice->parameter_count;
    }
    *at = checksum(count, length - 1, numbers);
    return (kg_state){numbers, length * sizeof(double)};
}
