/* Seeded random streams. A stream is named, not inherited, so that adding a draw in one place
 * changes nothing elsewhere. */
#ifndef KG_CORE_MATH_RANDOM_H
#define KG_CORE_MATH_RANDOM_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} kg_random;

kg_random kg_random_stream(uint64_t seed, const char *purpose, uint64_t index);

uint64_t kg_random_bits(kg_random *random);
/* In [0, 1). */
double kg_random_uniform(kg_random *random);
/* In 0..count-1. */
size_t kg_random_below(kg_random *random, size_t count);
double kg_random_normal(kg_random *random);

/* A bijection in which every bit of the input affects every bit of the output. */
uint64_t kg_mix_bits(uint64_t bits);

#endif
