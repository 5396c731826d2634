/* One choice of a point: a merit, and the ground over which to maximize it. A copy of a plan can
 * be changed and tried without harm to the original. */
#ifndef KG_CORE_SEARCH_PLAN_H
#define KG_CORE_SEARCH_PLAN_H

#include "core/search/maximize.h"
#include "core/search/outlook.h"

/* As a share of the results' range, a noise that begins to matter. */
#define KG_LEAST_NOISE 0.003

typedef struct {
    kg_arena *arena;
    const kg_outlook *outlook;
    kg_merit merit;
    kg_ground ground;
    kg_random random;
    size_t turn; /* the number of trials before this one */
} kg_plan;

/* A named criterion as its textbook has it, under the study's constraint rule and clear of the
 * pending trials. The ground has its region, used points and candidates. */
kg_plan kg_plan_create(kg_arena *arena, const kg_outlook *outlook, kg_ground ground,
                       kg_acquisition_kind acquisition, size_t turn);

/* As kg_maximize. */
double kg_plan_maximize(kg_plan *plan, double *point);

/* How many trials, those of this ask aside, are nearer to a point than a distance in unit form. */
size_t kg_plan_trials_within(const kg_plan *plan, const double *point, double distance);

/* Whether a point is far enough from every trial to explore anything. Under noise a repeat is. */
bool kg_plan_is_news(const kg_plan *plan, const double *point);

#endif
