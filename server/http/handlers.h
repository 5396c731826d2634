/* Each handler decodes, calls the service, and encodes. */
#ifndef KG_SERVER_HTTP_HANDLERS_H
#define KG_SERVER_HTTP_HANDLERS_H

#include "server/http/exchange.h"

kg_handler kg_handle_health, kg_handle_metrics, kg_handle_openapi;
kg_handler kg_handle_page, kg_handle_asset;
kg_handler kg_handle_list, kg_handle_put, kg_handle_status, kg_handle_edit, kg_handle_delete;
kg_handler kg_handle_ask, kg_handle_tell;
kg_handler kg_handle_trials, kg_handle_trial, kg_handle_correct, kg_handle_heartbeat;
kg_handler kg_handle_predict, kg_handle_model, kg_handle_compare;
kg_handler kg_handle_best, kg_handle_break_even;

#endif
