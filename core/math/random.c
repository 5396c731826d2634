#include "core/math/random.h"

#include <math.h>

/* SplitMix64: Steele, Lea and Flood, "Fast splittable pseudorandom number generators". */
uint64_t kg_mix_bits(uint64_t bits)
{
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

uint64_t kg_random_bits(kg_random *random)
{
    random->state += UINT64_C(0x9e3779b97f4a7c15);
    return kg_mix_bits(random->state);
}

kg_random kg_random_stream(uint64_t seed, const char *purpose, uint64_t index)
{
    uint64_t state = kg_mix_bits(seed);
    for (; *purpose; purpose++)
        state = kg_mix_bits(state + (unsigned char)*purpose);
    return (kg_random){kg_mix_bits(state + index)};
}

double kg_random_uniform(kg_random *random)
{
    return (double)(kg_random_bits(random) >> 11) * 0x1p-53;
}

size_t kg_random_below(kg_random *random, size_t count)
{
    return (size_t)(kg_random_uniform(random) * (double)count);
}

/* Marsaglia's polar method. */
double kg_random_normal(kg_random *random)
{
    for (;;) {
        const double u = 2 * kg_random_uniform(random) - 1, v = 2 * kg_random_uniform(random) - 1;
        const double radius2 = u * u + v * v;
        if (radius2 < 1 && radius2 > 0)
            return u * sqrt(-2 * log(radius2) / radius2);
    }
}
