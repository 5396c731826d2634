/* Tells and corrections, in any format. */
#ifndef KG_API_TELL_H
#define KG_API_TELL_H

#include "api/body.h"
#include "api/query.h"
#include "api/record.h"

typedef struct {
    size_t count;
    kg_record *records;
    kg_warnings warnings;
} kg_tell;

typedef struct {
    kg_trial_list trials;
    size_t duplicates;
    kg_warnings warnings;
    int64_t revision;
} kg_receipt;

extern const kg_type kg_batch_type, kg_receipt_type, kg_trial_page_type;

bool kg_tell_decode(kg_scope *scope, const kg_spec *spec, const kg_body *body,
                    const kg_flat_options *options, kg_tell *tell);
bool kg_correction_decode(kg_scope *scope, const kg_spec *spec, const kg_body *body,
                          kg_record *correction);

void kg_receipt_encode(kg_text *out, const kg_spec *spec, const kg_receipt *receipt);

typedef struct {
    kg_trial_list trials;
    bool more;
    int64_t revision;
} kg_trial_page;

void kg_trial_page_encode(kg_text *out, const kg_spec *spec, const kg_trial_page *page);

#endif
