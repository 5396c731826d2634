/* The memory that all requests and caches share.
 *
 * A share is reserved before it is used, and nobody waits for one. No share may be larger than what
 * it leaves free, up to an eighth of the whole, so a tell finds room among any large requests. */
#ifndef KG_API_BUDGET_H
#define KG_API_BUDGET_H

#include <stdatomic.h>
#include <stddef.h>

typedef struct {
    size_t total;
    atomic_size_t reserved;
    void (*drop_caches)(void *owner); /* called before a share is denied; may be NULL */
    void *owner;
} kg_budget;

/* The largest share that can ever be had. */
size_t kg_budget_largest(const kg_budget *budget);

/* Raises a share as near to `wanted` as it can go, if that is `least` or more. Returns the share.
 */
size_t kg_budget_raise(kg_budget *budget, size_t share, size_t least, size_t wanted);
void kg_budget_return(kg_budget *budget, size_t bytes);

#endif
