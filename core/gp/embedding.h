/* The linear map from features to the space in which the kernel measures distance.
 *
 * Each feature has an axis of its own, stretched by its variable's inverse length scale. Further
 * links, each with a fitted coefficient, shear the ordered axes into a full metric, or place a
 * variable's categories in a small plane, where those that behave alike end up close. */
#ifndef KG_CORE_GP_EMBEDDING_H
#define KG_CORE_GP_EMBEDDING_H

#include "core/gp/features.h"

typedef enum { KG_LINK_OWN, KG_LINK_SHEAR, KG_LINK_LEVEL } kg_link_kind;

typedef struct {
    kg_link_kind kind;
    size_t axis, feature, variable;
    size_t coefficient; /* its index; the same under every form; not for an own link */
} kg_link;

typedef struct {
    size_t axis_count;
    size_t coefficient_count; /* the same under every form */
    size_t link_count;
    kg_link *links;
} kg_embedding;

/* Whether the form's flag of that name makes a difference. */
bool kg_can_shear(const kg_features *features);
bool kg_can_correlate_levels(const kg_features *features);

kg_embedding kg_embedding_create(kg_arena *arena, const kg_features *features, const kg_form *form);

/* weights has one entry for each link. */
void kg_embed(const kg_embedding *embedding, const double *weights, const double *features,
              double *position);
/* Adds the gradient in the features to d_features. */
void kg_embed_backward(const kg_embedding *embedding, const double *weights,
                       const double *d_position, double *d_features);

#endif
