/* Feeds any bytes to a decoder. Aborts if its refusal is not a readable 4xx, or if what it accepts
 * could not be stored and read back. */
#ifndef KG_TESTS_FUZZ_DECODERS_H
#define KG_TESTS_FUZZ_DECODERS_H

#include <stdbool.h>
#include <stddef.h>

/* The decoder is "spec", "tell", "form" or "csv". Returns whether it accepted the bytes. */
bool feed_decoder(const char *decoder, const char *bytes, size_t size);

#endif
