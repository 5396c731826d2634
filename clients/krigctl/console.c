#include "clients/krigctl/console.h"

#include <pthread.h>
#include <stdarg.h>

#define ERASE_LINE "\r\033[K"
#define WITHOUT_WRAPPING(text) "\033[?7l" text "\033[?7h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char bar[512];

static void lift_bar(void)
{
    pthread_mutex_lock(&lock);
    if (*bar)
        (void)fputs(ERASE_LINE, stderr);
}

static void restore_bar(void)
{
    if (*bar)
        (void)fprintf(stderr, WITHOUT_WRAPPING("%s"), bar);
    pthread_mutex_unlock(&lock);
}

void kc_say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    lift_bar();
    (void)fputs("krigctl: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    restore_bar();
    va_end(arguments);
}

void kc_relay(FILE *stream, const char *bytes, size_t size)
{
    lift_bar();
    (void)fwrite(bytes, 1, size, stream);
    (void)fflush(stream);
    restore_bar();
}

void kc_show_bar(const char *text)
{
    lift_bar();
    (void)snprintf(bar, sizeof bar, "%s", text);
    restore_bar();
}
