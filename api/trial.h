/* A trial as it is stored and shown. Its numbers are laid out by the study's current spec. */
#ifndef KG_API_TRIAL_H
#define KG_API_TRIAL_H

#include "api/params.h"
#include "core/search/propose.h"

typedef enum {
    KG_STATUS_UNSAID = -1,
    KG_STATUS_PENDING,
    KG_STATUS_COMPLETED,
    KG_STATUS_FAILED,
    KG_STATUS_EXPIRED,
    KG_STATUS_CANCELLED,
    KG_STATUSES,
} kg_trial_status;

/* Follows the core's origins. */
enum { KG_ORIGIN_USER = KG_ORIGIN_FALLBACK + 1 };

#define KG_LARGEST_ID 4294967295.0

/* Each ends in NULL. */
extern const char *const kg_status_names[];
extern const char *const kg_origin_names[];

/* Only point and results are never NULL. What these pointers lead to is never changed, so a copy
 * of the struct keeps the trial as it was. */
typedef struct {
    int64_t id;
    int64_t revision; /* of the study, when the trial last changed */
    kg_trial_status status;
    int origin;
    const double *point;
    const double *asked; /* if the point that was run is another */
    const double *results, *errors, *gradients;
    const kg_estimate *predicted;
    const char *worker, *key, *note;
    const char *extra, *history; /* JSON */
    int64_t created_at, completed_at;
    double lease_seconds; /* 0 for none */
    double deadline;      /* of a pending trial's lease, in seconds of uptime; 0 for none */
} kg_trial_row;

typedef struct {
    size_t count;
    kg_trial_row *rows;
} kg_trial_list;

/* clang-format off */
#define KG_ESTIMATE_FIELDS \
    {KG_REPLY("mean", KG_F_NUMBER), .nullable = true, .help = "The expected value."}, \
    {KG_REPLY("std", KG_F_NUMBER), .nullable = true, .help = "Its deviation, without noise."}, \
    {KG_REPLY("lower", KG_F_NUMBER), .nullable = true, .help = "The start of the 95% band."}, \
    {KG_REPLY("upper", KG_F_NUMBER), .nullable = true, .help = "The end of the 95% band."}
/* clang-format on */

extern const kg_type kg_trial_type, kg_estimate_type;

bool kg_trial_has_results(const kg_spec *spec, const kg_trial_row *trial);
/* KG_AUTO until the results settle it. */
kg_switch kg_trial_feasible(const kg_spec *spec, const kg_trial_row *trial);
/* Refuses results that the spec's model settings cannot use. */
bool kg_trial_usable(kg_scope *scope, const kg_spec *spec, const kg_trial_row *trial,
                     const kg_path *at);
/* The trial's history with its present values added. */
const char *kg_trial_archive(kg_arena *arena, const kg_spec *spec, const kg_trial_row *trial,
                             int64_t now);

void kg_estimate_members(kg_text *out, const kg_estimate *estimate);
void kg_trial_encode(kg_text *out, const kg_spec *spec, const kg_trial_row *trial);
/* About how much memory it takes to write them out. */
size_t kg_trials_bytes(const kg_spec *spec, const kg_trial_list *trials);
/* Opens a reply's object, and writes its member "trials". */
void kg_trials_encode(kg_text *out, const kg_spec *spec, const kg_trial_list *trials);

#endif
