/* Questions to a study's model. They share one fit until the results change, and write nothing. */
#ifndef KG_SERVER_STUDY_MODELLING_H
#define KG_SERVER_STUDY_MODELLING_H

#include "api/best.h"
#include "api/break_even.h"
#include "api/report.h"
#include "server/study/model_cache.h"
#include "server/study/service.h"

/* One request's use of a model, of a study that it has opened. */
typedef struct {
    kg_service *service;
    kg_scope *scope;
    kg_study study;
    const kg_study_model *fitted;
} kg_modelling;

/* Opens the study. */
bool kg_modelling_begin(kg_service *service, kg_scope *scope, const char *name, kg_modelling *self);
/* Finds or fits the model under settings that override the spec's, or NULL. `at` is their place. */
bool kg_modelling_fit(kg_modelling *self, const json_t *settings, const kg_path *at);
/* Gets the study's numbers, and a model too if one is wanted and the results support it. */
bool kg_modelling_try(kg_modelling *self, bool wants_model);

/* These follow a fit. */
bool kg_modelling_predict(const kg_modelling *self, const kg_question *question,
                          kg_predictions *predictions);
/* `test` may be empty. */
bool kg_modelling_report(const kg_modelling *self, bool with_grams, const kg_history *test,
                         kg_findings *findings);

/* These fit as far as they need to. */
bool kg_modelling_best(kg_modelling *self, size_t starts, kg_best *best);
bool kg_modelling_costs(kg_modelling *self, const kg_cost_options *given, kg_costs *costs);

#endif
