/* Reads a CSV file as people save it: finds its header, its delimiter and its decimal mark. */
#ifndef KG_API_SHEET_H
#define KG_API_SHEET_H

#include "api/tell.h"

bool kg_sheet_decode(kg_scope *scope, const kg_spec *spec, const char *text,
                     const kg_flat_options *options, kg_tell *tell);

#endif
