/* Fitted models, shared between requests and bounded in memory. The least recently used go first.
 */
#ifndef KG_SERVER_STUDY_MODEL_CACHE_H
#define KG_SERVER_STUDY_MODEL_CACHE_H

#include "core/model/model.h"
#include "server/store/trials.h"

#include <pthread.h>
#include <stdatomic.h>

/* What a model was fitted under. A newer model takes the place of one with the same key. */
typedef struct {
    int64_t spec_tag;
    const char *settings; /* the JSON that overrides the spec's, or NULL */
} kg_model_key;

/* Only its revision changes once it is in the cache. */
typedef struct {
    atomic_size_t users;
    kg_scope scope; /* holds all that follows */
    kg_model_key key;
    _Atomic int64_t revision; /* the latest of the study at which the numbers were still these */
    kg_problem problem;
    kg_numbers numbers;    /* the trials that are completed or failed */
    const kg_model *model; /* or NULL, and the scope's fault says why */
    double seconds;        /* that the fit took */
} kg_study_model;

enum { KG_MODEL_SLOTS = 64 };

/* Zeroed, it is empty. */
typedef struct {
    pthread_mutex_t lock;
    size_t count, bytes;
    kg_study_model *entries[KG_MODEL_SLOTS]; /* the most recently used first */
} kg_model_cache;

/* Each entry that these return stays valid until the scope closes. */
kg_study_model *kg_study_model_create(kg_scope *scope);
kg_study_model *kg_model_cache_find(kg_model_cache *cache, kg_scope *scope, kg_model_key key);

void kg_model_cache_add(kg_model_cache *cache, kg_study_model *entry);
void kg_model_cache_clear(kg_model_cache *cache);

#endif
