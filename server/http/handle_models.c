#include "api/compare.h"
#include "server/http/handlers.h"
#include "server/study/modelling.h"

bool kg_handle_predict(kg_exchange *x)
{
    kg_modelling model;
    kg_predict predict;
    kg_predictions predictions;
    if (!kg_modelling_begin(x->service, &x->scope, x->name, &model) ||
        !kg_predict_decode(&x->scope, model.study.spec, &x->body, &predict) ||
        !kg_modelling_fit(&model, predict.model, KG_AT(NULL, "model")) ||
        !kg_modelling_predict(&model, &predict.question, &predictions))
        return false;
    kg_text *out = &x->reply.text;
    if (x->wants_csv) {
        x->reply.content_type = KG_CSV_TYPE;
        kg_predictions_table(out, model.study.spec, &predict.question, &predictions);
    } else {
        kg_put_char(out, '{');
        kg_predictions_members(out, model.study.spec, &predict.question, &predictions);
        kg_put_char(out, '}');
    }
    return true;
}

bool kg_handle_model(kg_exchange *x)
{
    kg_modelling model;
    kg_findings findings;
    if (!kg_modelling_begin(x->service, &x->scope, x->name, &model) ||
        !kg_modelling_fit(&model, NULL, NULL) ||
        !kg_modelling_report(&model, x->query.gram, &(kg_history){0}, &findings))
        return false;
    findings.with_held_out = x->query.held_out;
    kg_put_char(&x->reply.text, '{');
    kg_findings_members(&x->reply.text, model.study.spec, &findings);
    kg_put_char(&x->reply.text, '}');
    return true;
}

static bool put_contender(kg_text *out, const kg_modelling *model, const kg_comparison *comparison,
                          const json_t *settings)
{
    kg_findings findings;
    kg_predictions predictions;
    if (!kg_modelling_report(model, false, &comparison->test, &findings) ||
        !kg_modelling_predict(model, &comparison->question, &predictions))
        return false;
    kg_json_item(out);
    kg_contender_encode(out, model->study.spec, settings, &findings, &comparison->question,
                        &predictions);
    return true;
}

bool kg_handle_compare(kg_exchange *x)
{
    kg_modelling model;
    kg_comparison comparison;
    if (!kg_modelling_begin(x->service, &x->scope, x->name, &model) ||
        !kg_comparison_decode(&x->scope, model.study.spec, &x->body, &comparison))
        return false;
    kg_put(&x->reply.text, "{\"models\":[");
    size_t compared = 0;
    for (size_t m = 0; m < json_array_size(comparison.models); m++) {
        const json_t *settings = json_array_get(comparison.models, m);
        const kg_path *at = comparison.by_default ? NULL : KG_AT_ITEM(KG_AT(NULL, "models"), m);
        if (!kg_modelling_fit(&model, settings, at)) {
            /* A kernel that nobody named is left out if it cannot use the told gradients. */
            if (comparison.by_default && x->scope.fault.code == KG_FAULT_INVALID)
                continue;
            return false;
        }
        if (!put_contender(&x->reply.text, &model, &comparison, settings))
            return false;
        compared++;
    }
    kg_put(&x->reply.text, "]}");
    return compared > 0;
}

bool kg_handle_best(kg_exchange *x)
{
    const size_t starts = x->query.limit;
    kg_modelling model;
    kg_best best;
    if (!kg_modelling_begin(x->service, &x->scope, x->name, &model) ||
        !kg_modelling_best(&model, starts ? starts : 1, &best))
        return false;
    kg_best_encode(&x->reply.text, model.study.spec, &best, starts > 0);
    return true;
}

bool kg_handle_break_even(kg_exchange *x)
{
    kg_modelling model;
    kg_costs costs;
    if (!kg_modelling_begin(x->service, &x->scope, x->name, &model) ||
        !kg_modelling_costs(&model, &x->query.costs, &costs))
        return false;
    kg_break_even_encode(&x->reply.text, &costs, x->query.costs.queries);
    return true;
}
