#include "api/break_even.h"

#include <float.h>

static const kg_field query_fields[] = {
    {KG_FIELD("simulation_cost", KG_F_NUMBER, kg_query, costs.simulation), .required = true,
     .positive = true, .help = "Of one run: in seconds, unless all three costs are given."},
    {KG_FIELD("training_cost", KG_F_OPTIONAL, kg_query, costs.training), .max = DBL_MAX,
     .help = "Of the fit; the seconds measured by default."},
    {KG_FIELD("inference_cost", KG_F_OPTIONAL, kg_query, costs.inference), .max = DBL_MAX,
     .help = "Of one prediction; the seconds measured by default."},
    {KG_FIELD("queries", KG_F_OPTIONAL, kg_query, costs.queries), .max = DBL_MAX,
     .help = "Adds the cost of this many answers, with the surrogate and without."},
    {0},
};
const kg_type kg_break_even_query = {.fields = query_fields};

const kg_type kg_break_even_type = {
    "BreakEven",
    (const kg_field[]){
        {KG_REPLY("break_even", KG_F_NUMBER), .nullable = true,
         .help = "The queries after which the surrogate is cheaper; null if it never is."},
        {KG_REPLY("runs", KG_F_INTEGER), .help = "The completed trials behind the model."},
        {KG_REPLY("simulation_cost", KG_F_NUMBER), .help = "As given."},
        {KG_REPLY("training_cost", KG_F_NUMBER), .help = "As given or measured."},
        {KG_REPLY("inference_cost", KG_F_NUMBER), .help = "As given or measured."},
        {.name = "queries", .kind = KG_F_NUMBER, .help = "As given."},
        {.name = "direct_cost", .kind = KG_F_NUMBER, .help = "Of simulating every query."},
        {.name = "surrogate_cost",
         .kind = KG_F_NUMBER,
         .help = "Of the runs, the fit and the predictions."},
        {.name = "saving", .kind = KG_F_NUMBER, .help = "The first less the second."},
        {0},
    },
};

void kg_break_even_encode(kg_text *out, const kg_costs *costs, kg_optional queries)
{
    kg_put_char(out, '{');
    kg_json_put_number(out, "break_even", kg_break_even(costs));
    kg_json_put_number(out, "runs", costs->runs);
    kg_json_put_number(out, "simulation_cost", costs->simulation);
    kg_json_put_number(out, "training_cost", costs->training);
    kg_json_put_number(out, "inference_cost", costs->inference);
    if (queries.given) {
        const double direct = kg_direct_cost(costs, queries.value);
        const double surrogate = kg_surrogate_cost(costs, queries.value);
        kg_json_put_number(out, "queries", queries.value);
        kg_json_put_number(out, "direct_cost", direct);
        kg_json_put_number(out, "surrogate_cost", surrogate);
        kg_json_put_number(out, "saving", direct - surrogate);
    }
    kg_put_char(out, '}');
}
