/* Counts of connections and requests, for the limits and the metrics. Any thread may use them. */
#ifndef KG_SERVER_HTTP_TRAFFIC_H
#define KG_SERVER_HTTP_TRAFFIC_H

#include "api/scope.h"

#include <stdatomic.h>
#include <stdint.h>

enum { KG_MOST_ROUTES = 32, KG_HTTP_STATUSES = 512, KG_DURATION_BUCKETS = 12 };

/* The upper edge of each, in seconds. The last is infinite. */
extern const double kg_duration_buckets[KG_DURATION_BUCKETS];

typedef struct {
    _Atomic uint64_t replies[KG_HTTP_STATUSES];
    _Atomic uint64_t durations[KG_DURATION_BUCKETS], microseconds;
} kg_route_traffic;

/* A request that holds its connection for long takes a place in a lane. The lanes end short of the
 * limit on connections, so there is always room for a tell. */
typedef enum { KG_FAST_LANE, KG_POLLING_LANE, KG_COMPUTING_LANE, KG_LANES } kg_lane;

typedef struct {
    double started; /* seconds since 1970 */
    size_t most_connections;
    atomic_size_t connections, lanes[KG_LANES];
    kg_route_traffic routes[KG_MOST_ROUTES]; /* by kg_route_number */
} kg_traffic;

/* Refuses if the lane is full. */
bool kg_traffic_enter(kg_traffic *traffic, kg_scope *scope, kg_lane lane);
void kg_traffic_leave(kg_traffic *traffic, kg_lane lane);

void kg_traffic_count(kg_route_traffic *route, unsigned status);
void kg_traffic_time(kg_route_traffic *route, double seconds);

#endif
