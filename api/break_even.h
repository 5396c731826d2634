/* After how many queries a surrogate has paid for itself. */
#ifndef KG_API_BREAK_EVEN_H
#define KG_API_BREAK_EVEN_H

#include "api/query.h"
#include "core/model/break_even.h"

extern const kg_type kg_break_even_query, kg_break_even_type;

void kg_break_even_encode(kg_text *out, const kg_costs *costs, kg_optional queries);

#endif
