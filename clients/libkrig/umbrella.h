/* libkrig: krigd's models and search as a library, with no I/O, threads or global state.
 *
 * Describe a study as a kg_problem, and its trials as a kg_history. kg_propose says what to try
 * next, and kg_model_fit gives a model to question. Call them inside kg_arena_try.
 * Compile and link with `pkg-config --cflags --libs krig`. */
#ifndef KRIG_H
#define KRIG_H

#include "core/model/best.h"
#include "core/model/break_even.h"
#include "core/model/predict.h"
#include "core/model/report.h"
#include "core/search/propose.h"

#endif
