#include "core/gp/embedding.h"

#include "core/math/linear.h"

/* Beyond these, there are more coefficients than a study's results can determine. */
enum { MOST_SHEARED_FEATURES = 10, MOST_CORRELATED_LEVELS = 24 };
enum { LEVEL_AXES = 2 };

bool kg_can_shear(const kg_features *features)
{
    return features->ordered_count >= 2 && features->ordered_count <= MOST_SHEARED_FEATURES;
}

static bool can_correlate(const kg_feature_span *span)
{
    return span->count >= 3 && span->count <= MOST_CORRELATED_LEVELS && !span->slots;
}

bool kg_can_correlate_levels(const kg_features *features)
{
    for (size_t v = 0; v < features->space->count; v++)
        if (can_correlate(&features->spans[v]))
            return true;
    return false;
}

static void offer_link(kg_embedding *embedding, bool used, kg_link link)
{
    link.coefficient = embedding->coefficient_count++;
    if (used)
        embedding->links[embedding->link_count++] = link;
}

static void link_variable(kg_embedding *embedding, const kg_features *features, const kg_form *form,
                          size_t variable)
{
    const kg_feature_span *span = &features->spans[variable];
    const size_t end = span->first + span->count;
    for (size_t f = span->first; f < end; f++)
        embedding->links[embedding->link_count++] = (kg_link){KG_LINK_OWN, f, f, variable, 0};

    if (span->count && span->first < features->ordered_count && kg_can_shear(features))
        for (size_t axis = 0; axis < span->first; axis++)
            offer_link(embedding, form->sheared,
                       (kg_link){KG_LINK_SHEAR, axis, span->first, variable, 0});

    for (size_t plane = 0; can_correlate(span) && plane < LEVEL_AXES; plane++) {
        for (size_t f = span->first; f < end; f++)
            offer_link(embedding, form->correlated_levels,
                       (kg_link){KG_LINK_LEVEL, embedding->axis_count, f, variable, 0});
        embedding->axis_count += form->correlated_levels;
    }
}

kg_embedding kg_embedding_create(kg_arena *arena, const kg_features *features, const kg_form *form)
{
    const size_t shears =
        kg_can_shear(features) ? features->ordered_count * features->ordered_count : 0;
    kg_embedding embedding = {
        .axis_count = features->count,
        .links = KG_NEW(arena, kg_link, (1 + LEVEL_AXES) * features->count + shears),
    };
    for (size_t v = 0; v < features->space->count; v++)
        link_variable(&embedding, features, form, v);
    return embedding;
}

void kg_embed(const kg_embedding *embedding, const double *weights, const double *features,
              double *position)
{
    kg_fill(embedding->axis_count, 0, position);
    for (size_t l = 0; l < embedding->link_count; l++)
        position[embedding->links[l].axis] += weights[l] * features[embedding->links[l].feature];
}

void kg_embed_backward(const kg_embedding *embedding, const double *weights,
                       const double *d_position, double *d_features)
{
    for (size_t l = 0; l < embedding->link_count; l++)
        d_features[embedding->links[l].feature] +=
            weights[l] * d_position[embedding->links[l].axis];
}
