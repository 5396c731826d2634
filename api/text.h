/* UTF-8 text in an arena. */
#ifndef KG_API_TEXT_H
#define KG_API_TEXT_H

#include "core/math/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* Grows as it is written to, and is terminated once it has been. Start it as {.arena = ...}. */
typedef struct {
    kg_arena *arena;
    char *bytes;
    size_t size, capacity;
} kg_text;

void kg_text_reserve(kg_text *text, size_t more);
void kg_put_bytes(kg_text *text, const char *bytes, size_t size);
void kg_put(kg_text *text, const char *string);
void kg_put_char(kg_text *text, char c);

char *kg_copy_bytes(kg_arena *arena, const char *bytes, size_t size);
/* NULL for NULL. */
char *kg_copy_text(kg_arena *arena, const char *string);
__attribute__((format(printf, 2, 3), nonnull)) char *kg_format(kg_arena *arena, const char *format,
                                                               ...);

/* Either may be NULL. */
bool kg_same_text(const char *a, const char *b);
bool kg_starts_with(const char *text, const char *prefix);

/* Narrows *start and *size to leave out white space at both ends. */
void kg_trim(const char **start, size_t *size);
bool kg_is_blank(const char *text);
/* The form in which texts are equal if they differ only in case or in surrounding space.
 * One of many thousand bytes, which nobody has typed, keeps its case. */
const char *kg_fold(kg_arena *arena, const char *text);

/* The index of a word in a list that ends in NULL, or -1. */
int kg_word_index(const char *const *words, const char *word);
/* Words for a message, as in: "a", "b" or "c". A long list is cut short. */
const char *kg_list_words(kg_arena *arena, const char *const *words);
/* The end of a message about an unknown word: the nearest known one, or else the choices. */
const char *kg_suggest(kg_arena *arena, const char *word, const char *const *known);

/* Stable across runs and machines, as hashes are stored. */
uint64_t kg_hash_word(uint64_t word);
uint64_t kg_hash_text(const char *text);

#endif
