/* Random moves that keep a point valid, and in the long run spread it evenly. */
#ifndef KG_CORE_SPACE_STIR_H
#define KG_CORE_SPACE_STIR_H

#include "core/math/random.h"
#include "core/space/layout.h"

typedef struct kg_stirrer kg_stirrer;

kg_stirrer *kg_stirrer_create(kg_arena *arena, const kg_layout *layout);

/* Moves the weighted axes from first_axis on, which is at least mentioned_end, of a valid natural
 * point. Rounding errors add up, so the result must be checked. */
void kg_stir(kg_stirrer *stirrer, size_t first_axis, kg_random *random, double *natural);

#endif
