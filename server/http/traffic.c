#include "server/http/traffic.h"

#include <math.h>

const double kg_duration_buckets[KG_DURATION_BUCKETS] = {
    0.001, 0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 120, 600, INFINITY,
};

static const struct {
    size_t divisor; /* of the connections */
    const char *occupants;
} lanes[KG_LANES] = {
    [KG_FAST_LANE] = {1, "requests"},
    [KG_POLLING_LANE] = {2, "long polls"},
    [KG_COMPUTING_LANE] = {4, "requests that wait to compute"},
};

bool kg_traffic_enter(kg_traffic *traffic, kg_scope *scope, kg_lane lane)
{
    const size_t places = traffic->most_connections / lanes[lane].divisor;
    if (atomic_fetch_add(&traffic->lanes[lane], 1) < places)
        return true;
    kg_traffic_leave(traffic, lane);
    return KG_REFUSE(scope, KG_FAULT_OVERLOADED, NULL,
                     "the limit is %zu %s at once; send this again shortly, or raise --connections",
                     places, lanes[lane].occupants);
}

void kg_traffic_leave(kg_traffic *traffic, kg_lane lane)
{
    atomic_fetch_sub(&traffic->lanes[lane], 1);
}

void kg_traffic_count(kg_route_traffic *route, unsigned status)
{
    route->replies[status]++;
}

void kg_traffic_time(kg_route_traffic *route, double seconds)
{
    size_t bucket = 0;
    while (seconds > kg_duration_buckets[bucket])
        bucket++;
    route->durations[bucket]++;
    route->microseconds += (uint64_t)(seconds * 1e6);
}
