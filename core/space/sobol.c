/* Sobol points under Owen's nested scrambling, which keeps their strata but not their origin. */
#include "core/space/patterns.h"

#include <math.h>
#include <string.h>

/* NLopt exports its generator, with Joe and Kuo's direction numbers for 1,111 dimensions, but
 * installs no header for it. Its first point is the sequence's second. */
typedef struct nlopt_soboldata_s *nlopt_sobol;
nlopt_sobol nlopt_sobol_create(unsigned dimension);
void nlopt_sobol_next01(nlopt_sobol sobol, double *point);
void nlopt_sobol_destroy(nlopt_sobol sobol);

/* Flips each digit of a stratum's number or not, depending on the digits before it. */
static uint64_t scramble(uint64_t stratum, int digits, uint64_t key)
{
    const uint64_t marked = stratum | UINT64_C(1) << digits;
    for (int digit = 0; digit < digits; digit++)
        stratum ^= (kg_mix_bits(key ^ marked >> (digit + 1)) & 1) << digit;
    return stratum;
}

void kg_sobol_points(kg_arena *arena, const kg_region *region, kg_random *random, size_t count,
                     double *units)
{
    const size_t dimension = kg_region_space(region)->count;
    nlopt_sobol sobol = nlopt_sobol_create((unsigned)dimension);
    if (!sobol)
        kg_arena_escape(arena);
    memset(units, 0, dimension * sizeof(double));
    for (size_t i = 1; i < count; i++)
        nlopt_sobol_next01(sobol, &units[i * dimension]);
    nlopt_sobol_destroy(sobol);

    /* The first 2^digits points have no further digits, so those are simply random. */
    const int digits = (int)ceil(log2((double)count));
    const double strata = ldexp(1, digits);
    for (size_t v = 0; v < dimension; v++) {
        const uint64_t key = kg_random_bits(random);
        for (size_t i = 0; i < count; i++) {
            double *unit = &units[i * dimension + v];
            const double stratum = (double)scramble((uint64_t)(*unit * strata), digits, key);
            *unit = kg_region_quantile(region, v, (stratum + kg_place_in_stratum(random)) / strata);
        }
    }
}
