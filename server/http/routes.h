/* The route table. A new route is a handler and a row, and the OpenAPI document follows. */
#ifndef KG_SERVER_HTTP_ROUTES_H
#define KG_SERVER_HTTP_ROUTES_H

#include "api/openapi.h"
#include "server/http/exchange.h"

typedef struct {
    kg_handler *handle;
    kg_operation operation;
} kg_route;

/* Finds the route for a path, and puts the path's study and trial in the exchange. */
bool kg_route_find(kg_exchange *exchange, const char *method, const char *path,
                   const kg_route **route);

/* Numbers below KG_MOST_ROUTES, to count requests by. The route may be NULL. */
size_t kg_route_number(const kg_route *route);
const char *kg_route_label(size_t number);

#endif
