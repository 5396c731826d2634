#include "api/export.h"

#include "api/columns.h"
#include "api/csv.h"
#include "api/number.h"

#include <math.h>

static void put_names(kg_text *out, const kg_names *names)
{
    for (size_t n = 0; n < names->count; n++)
        kg_csv_text(out, names->names[n]);
}

void kg_table_header(kg_text *out, const kg_spec *spec, kg_table_kind kind)
{
    kg_csv_text(out, kg_own_keys[KG_OWN_ID]);
    put_names(out, &spec->variables);
    put_names(out, &spec->outputs);
    for (kg_own_column own = KG_OWN_STATUS; kind == KG_EXPORT && own < KG_OWN_COLUMNS; own++)
        kg_csv_text(out, kg_own_heading(out->arena, spec, own));
    kg_csv_end_row(out);
}

void kg_table_point(kg_text *out, const kg_spec *spec, const double *point)
{
    for (size_t v = 0; v < spec->variables.count; v++) {
        const kg_levels *levels = &spec->levels[v];
        if (isnan(point[v]) || levels->texts.count == 0) {
            kg_csv_number(out, point[v]);
            continue;
        }
        const size_t level = kg_level_of(spec, v, point[v]);
        if (json_is_number(levels->values[level]))
            kg_csv_number(out, json_number_value(levels->values[level]));
        else
            kg_csv_text(out, levels->texts.names[level]);
    }
}

static void put_time(kg_text *out, int64_t time)
{
    kg_csv_text(out, time ? kg_time_text(time).text : NULL);
}

static void put_json(kg_text *out, kg_text *cell, const kg_spec *spec, const double *values,
                     void (*encode)(kg_text *, const kg_spec *, const double *))
{
    cell->size = 0;
    if (values)
        encode(cell, spec, values);
    kg_csv_text(out, values ? cell->bytes : NULL);
}

/* In the order of kg_own_column. */
static void put_own(kg_text *out, kg_text *cell, const kg_spec *spec, const kg_trial_row *trial)
{
    static const char *const verdicts[] = {[KG_NO] = "false", [KG_YES] = "true"};
    kg_csv_text(out, kg_status_names[trial->status]);
    kg_csv_text(out, trial->worker);
    kg_csv_text(out, trial->key);
    kg_csv_text(out, trial->note);
    kg_csv_text(out, verdicts[kg_trial_feasible(spec, trial)]);
    kg_csv_text(out, kg_origin_names[trial->origin]);
    put_time(out, trial->created_at);
    put_time(out, trial->completed_at);
    put_json(out, cell, spec, trial->asked, kg_params_encode);
    put_json(out, cell, spec, trial->errors, kg_outputs_encode);
    put_json(out, cell, spec, trial->gradients, kg_gradients_encode);
    kg_csv_text(out, trial->extra);
}

void kg_table_rows(kg_text *out, const kg_spec *spec, kg_table_kind kind,
                   const kg_trial_list *trials)
{
    kg_text cell = {.arena = out->arena};
    for (size_t t = 0; t < trials->count; t++) {
        const kg_trial_row *trial = &trials->rows[t];
        kg_csv_number(out, (double)trial->id);
        kg_table_point(out, spec, trial->point);
        for (size_t o = 0; o < spec->outputs.count; o++)
            kg_csv_number(out, trial->results[o]);
        if (kind == KG_EXPORT)
            put_own(out, &cell, spec, trial);
        kg_csv_end_row(out);
    }
}
