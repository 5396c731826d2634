/* Whether a surrogate pays for the runs behind it. All costs are in one unit, such as seconds. */
#ifndef KG_CORE_MODEL_BREAK_EVEN_H
#define KG_CORE_MODEL_BREAK_EVEN_H

typedef struct {
    double runs;       /* of the simulation, to train on */
    double simulation; /* of one run */
    double training;   /* of the fit */
    double inference;  /* of one prediction */
} kg_costs;

/* The number of queries at which both ways cost the same. Infinite if they never do. */
double kg_break_even(const kg_costs *costs);

/* The cost of answering queries by simulating each, and by building and asking the surrogate. */
double kg_direct_cost(const kg_costs *costs, double queries);
double kg_surrogate_cost(const kg_costs *costs, double queries);

#endif
