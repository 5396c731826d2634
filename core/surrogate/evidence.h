/* A study's trials as models see them, and the datasets that are drawn from those. */
#ifndef KG_CORE_SURROGATE_EVIDENCE_H
#define KG_CORE_SURROGATE_EVIDENCE_H

#include "core/gp/dataset.h"

/* Outputs are numbered as in the problem. One more, numbered output_count, says whether a trial
 * could be run at all: 1 if it completed, and -1 if it failed. */
typedef struct {
    const kg_problem *problem;
    size_t count;
    const kg_trial *trials;
    const double *units;  /* the points in unit form, row by row */
    kg_outcome *outcomes; /* as told, but failed where trials keep being abandoned */
    size_t completed_count, failed_count;
} kg_evidence;

kg_evidence kg_evidence_create(kg_arena *arena, const kg_problem *problem,
                               const kg_history *history);

static inline const double *kg_unit_of(const kg_evidence *evidence, size_t trial)
{
    return evidence->units + trial * evidence->problem->space.count;
}

const kg_output *kg_output_of(const kg_problem *problem, size_t output);
/* NaN if there is none. */
double kg_result_of(const kg_evidence *evidence, size_t trial, size_t output);

/* The squared distance of two unit points. Two categories are 1 apart. */
double kg_unit_distance2(const kg_space *space, const double *a, const double *b);

/* True of every unit point of a space that has no fidelity. */
bool kg_at_target_fidelity(const kg_space *space, const double *point);
/* For a space that has a fidelity. */
void kg_move_to_target(const kg_space *space, double *point);

/* Writes the outputs that are coupled with one, itself included, in order. Returns how many. */
size_t kg_coupled_outputs(const kg_problem *problem, size_t output, size_t *outputs);

typedef struct {
    size_t most_rows;
    /* With more rows than this, they are ordered so that each prefix is a fair sample. */
    size_t ordered_from;
    const double *focus; /* a unit point whose neighbours take a share of each prefix; or NULL */
    double focus_share;
    double latest_share; /* and the share that the latest trials take */
    size_t favourite_count;
    const size_t *favourites; /* trials that take a share too, in this order */
    double favourite_share;
    size_t most_derivatives; /* of each result; 0 for all */
} kg_selection;

/* Describes a member by those of the rows that are its own. */
kg_member kg_member_of(const kg_output *output, size_t member, size_t count, const kg_row *rows);

/* The rows of an output and of those coupled with it. There may be none. */
kg_dataset kg_dataset_select(kg_arena *arena, const kg_evidence *evidence, size_t output,
                             const kg_selection *selection);

#endif
