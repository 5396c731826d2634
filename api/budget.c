#include "api/budget.h"

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* The rest is for other requests, and for what malloc needs beyond the bytes that are counted. */
size_t kg_budget_largest(const kg_budget *budget)
{
    return budget->total / 4 * 3;
}

static size_t try_to_raise(kg_budget *budget, size_t share, size_t least, size_t wanted)
{
    size_t reserved = atomic_load(&budget->reserved), granted;
    do {
        const size_t room = budget->total - (reserved - share);
        const size_t allowed = room - smaller(room / 2, budget->total / 8);
        granted = smaller(wanted, smaller(allowed, kg_budget_largest(budget)));
        if (granted <= share || granted < least)
            return share;
    } while (
        !atomic_compare_exchange_weak(&budget->reserved, &reserved, reserved - share + granted));
    return granted;
}

size_t kg_budget_raise(kg_budget *budget, size_t share, size_t least, size_t wanted)
{
    const size_t granted = try_to_raise(budget, share, least, wanted);
    if (granted >= least || !budget->drop_caches)
        return granted;
    budget->drop_caches(budget->owner);
    return try_to_raise(budget, share, least, wanted);
}

void kg_budget_return(kg_budget *budget, size_t bytes)
{
    atomic_fetch_sub(&budget->reserved, bytes);
}
