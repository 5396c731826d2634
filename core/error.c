#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>

kg_status kg_fail(kg_error *error, kg_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return status;
}
