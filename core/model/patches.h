/* Local models, for more rows than one process can hold.
 *
 * The space is halved again and again until each cell holds few rows. A cell's patch is those rows
 * and the nearest ones outside it, so that neighbouring patches agree closely at their border.
 * Cells depend on the rows alone, and only those that hold a queried point are visited. */
#ifndef KG_CORE_MODEL_PATCHES_H
#define KG_CORE_MODEL_PATCHES_H

#include "core/model/fitted.h"

enum { KG_MOST_PATCH_ROWS = 700 };

typedef struct {
    kg_surrogate *surrogate;     /* NULL if the patch could not be fitted */
    const double *lower, *upper; /* the cell: above lower, and up to upper */
    size_t count;
    const size_t *queries; /* which of the points lie in it */
} kg_patch;

typedef struct {
    size_t count;
    const double *points; /* in unit form */
    /* What it allocates is released when it returns. */
    void (*visit)(void *context, const kg_patch *patch);
    void *context;
} kg_patch_tour;

/* An output that has one exact model is one patch. */
void kg_visit_patches(kg_arena *arena, const kg_fitted *fitted, const kg_patch_tour *tour);

bool kg_patch_holds(const kg_patch *patch, const double *point);

/* A bound on the memory for a tour, less its points. */
size_t kg_patches_doubles(const kg_dataset *data);

#endif
