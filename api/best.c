#include "api/best.h"

#include "api/query.h"

enum { MOST_STARTS = 100 };

static const kg_field query_fields[] = {
    {KG_FIELD("count", KG_F_COUNT, kg_query, limit), .min = 1, .max = MOST_STARTS,
     .help = "Adds this many distinct starting points for a gradient optimizer."},
    {0},
};
const kg_type kg_best_query = {.fields = query_fields};

static const kg_type step_type = {
    "Progress",
    (const kg_field[]){
        {KG_REPLY("id", KG_F_INTEGER), .help = "A trial that beat all those with lower ids."},
        {KG_REPLY("evaluations", KG_F_INTEGER), .help = "Completed or failed trials up to it."},
        {KG_REPLY("value", KG_F_NUMBER), .help = "Its objective."},
        {0},
    },
};

const kg_type kg_best_type = {
    "Best",
    (const kg_field[]){
        {KG_REPLY("best", KG_F_OBJECT), .nullable = true, .type = &kg_trial_type,
         .help = "The best feasible trial under a single objective."},
        {KG_REPLY("pareto", KG_F_LIST), .type = &kg_trial_type,
         .help = "The feasible trials that no other beats in every objective."},
        {KG_REPLY("progress", KG_F_LIST), .type = &step_type, .help = "The best so far, in steps."},
        {KG_REPLY("recommendation", KG_F_OBJECT), .nullable = true, .type = &kg_prediction_type,
         .help = "Where the model expects the best feasible result, tried or not."},
        {KG_REPLY("closest", KG_F_OBJECT), .nullable = true, .type = &kg_trial_type,
         .help = "While no trial is feasible, the one that comes nearest."},
        {.name = "starts",
         .kind = KG_F_LIST,
         .type = &kg_prediction_type,
         .help = "The recommendation, and then good points well apart from it."},
        {0},
    },
};

static void put_trial(kg_text *out, const kg_spec *spec, const kg_trial_row *trial)
{
    if (trial)
        kg_trial_encode(out, spec, trial);
    else
        kg_put(out, "null");
}

static void put_progress(kg_text *out, const kg_spec *spec, const kg_best *best)
{
    kg_json_key(out, "progress");
    kg_put_char(out, '[');
    for (size_t i = 0; i < best->ranking.progress_count; i++) {
        const size_t trial = best->ranking.progress[i];
        kg_json_item(out);
        kg_put_char(out, '{');
        kg_json_put_integer(out, "id", best->ids[trial]);
        kg_json_put_integer(out, "evaluations", (int64_t)trial + 1);
        for (size_t o = 0; o < spec->outputs.count; o++)
            if (kg_is_objective(&spec->problem.outputs[o]))
                kg_json_put_number(out, "value", best->history.trials[trial].results[o]);
        kg_put_char(out, '}');
    }
    kg_put_char(out, ']');
}

static void put_recommended(kg_text *out, const kg_spec *spec, const kg_recommendation *found,
                            size_t index)
{
    if (index >= found->count) {
        kg_put(out, "null");
        return;
    }
    kg_put_char(out, '{');
    kg_json_key(out, "params");
    kg_params_encode(out, spec, found->points + index * spec->variables.count);
    kg_prediction_members(out, spec, &(kg_question){0}, &found->predictions, index);
    kg_put_char(out, '}');
}

void kg_best_encode(kg_text *out, const kg_spec *spec, const kg_best *best, bool with_starts)
{
    kg_put_char(out, '{');
    kg_json_key(out, "best");
    put_trial(out, spec, best->ranking.best == KG_NO_TRIAL ? NULL : best->pareto.rows);
    kg_json_key(out, "pareto");
    kg_put_char(out, '[');
    for (size_t i = 0; i < best->pareto.count; i++) {
        kg_json_item(out);
        put_trial(out, spec, &best->pareto.rows[i]);
    }
    kg_put_char(out, ']');
    put_progress(out, spec, best);
    kg_json_key(out, "recommendation");
    put_recommended(out, spec, &best->recommendation, 0);
    kg_json_key(out, "closest");
    put_trial(out, spec, best->closest);
    if (with_starts) {
        kg_json_key(out, "starts");
        kg_put_char(out, '[');
        for (size_t i = 0; i < best->recommendation.count; i++) {
            kg_json_item(out);
            put_recommended(out, spec, &best->recommendation, i);
        }
        kg_put_char(out, ']');
    }
    kg_put_char(out, '}');
}
