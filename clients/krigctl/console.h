/* Whole lines from any thread, above a progress bar if there is one. */
#ifndef KC_CONSOLE_H
#define KC_CONSOLE_H

#include <stdio.h>

/* Writes a line to standard error, after the program's name. */
__attribute__((format(printf, 1, 2))) void kc_say(const char *format, ...);
void kc_relay(FILE *stream, const char *bytes, size_t size);
/* Keeps text on the terminal's last line. "" removes it. */
void kc_show_bar(const char *text);

#endif
