/* The parameters that follow the '?' of a URL. Each route's table takes a few of them. */
#ifndef KG_API_QUERY_H
#define KG_API_QUERY_H

#include "api/number.h"
#include "api/trial.h"

enum { KG_PAGE_SIZE = 1000 };

typedef enum { KG_FORMAT_UNSAID = -1, KG_FORMAT_JSON, KG_FORMAT_CSV } kg_reply_format;

/* Which trials to list. */
typedef struct {
    int64_t after;
    int64_t since;          /* a revision */
    kg_trial_status status; /* unsaid for any */
    const char *worker;     /* NULL for any */
    size_t limit; /* 0 for a page that holds up to KG_PAGE_SIZE, and fewer if they are large */
} kg_trial_filter;

/* What a status waits for. */
typedef struct {
    int64_t since; /* a revision to get past; negative for none */
    double seconds;
} kg_wait;

/* How to read a form or a CSV file. */
typedef struct {
    const json_t *ignore; /* a list of columns, or NULL */
    kg_decimal_mark decimal;
} kg_flat_options;

/* What break-even is to reckon with. */
typedef struct {
    double simulation;
    kg_optional training, inference, queries;
} kg_cost_options;

typedef struct {
    kg_reply_format format;
    kg_trial_filter trials;
    const char *after_study;
    size_t limit; /* 0 if not given */
    kg_wait wait;
    kg_flat_options flat;
    const char *charset;
    const char *confirm;
    bool dry_run, gram, held_out;
    kg_cost_options costs;
} kg_query;

extern const kg_type kg_no_query, kg_body_query, kg_list_query, kg_status_query, kg_delete_query,
    kg_ask_query, kg_tell_query, kg_trials_query;

/* Adds a parameter to an object of them. One whose field is a list may be repeated. */
void kg_query_add(const kg_type *type, json_t *parameters, const char *key, const char *text);
bool kg_query_decode(kg_scope *scope, const kg_type *type, const json_t *parameters,
                     kg_query *query);

#endif
