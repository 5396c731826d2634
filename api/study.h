/* A study as it is stored and shown. */
#ifndef KG_API_STUDY_H
#define KG_API_STUDY_H

#include "api/trial.h"

typedef enum { KG_STATE_UNSAID = -1, KG_RUNNING, KG_PAUSED, KG_DELETED } kg_study_state;

typedef struct {
    int64_t number; /* stands for the name in the store */
    const char *name;
    kg_study_state state;
    int64_t revision, last_id;
    int64_t spec_tag; /* random, and drawn anew for each spec */
    int64_t counts[KG_STATUSES];
    int64_t best_id;   /* 0 for none */
    double best_score; /* lower is better */
    const char *best;  /* that trial as JSON, so that a status needs nothing but this row */
    int64_t created_at, last_tell_at;

    /* Loaded only where needed. */
    const char *spec_text;
    const kg_spec *spec;
} kg_study;

typedef struct {
    size_t count;
    kg_study *studies;
    bool more;
    int64_t revision; /* of all studies together */
} kg_study_page;

extern const char *const kg_state_names[];
extern const kg_type kg_study_type, kg_study_page_type;

bool kg_study_name_check(kg_scope *scope, const char *name);
size_t kg_study_size(const kg_study *study);

/* With the spec if its text was loaded. */
void kg_study_encode(kg_text *out, const kg_study *study);
void kg_study_page_encode(kg_text *out, const kg_study_page *page);

#endif
