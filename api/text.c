#include "api/text.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unicase.h>

enum { FIRST_CAPACITY = 1000, WORDS_LISTED = 12, LONGEST_COMPARED = 64, LONGEST_FOLDED = 4096 };

void kg_text_reserve(kg_text *text, size_t more)
{
    const size_t needed = text->size + more + 1;
    if (needed <= text->capacity)
        return;
    const size_t doubled = text->capacity ? 2 * text->capacity : FIRST_CAPACITY;
    const size_t capacity = needed > doubled ? needed : doubled;
    char *bytes = kg_alloc(text->arena, capacity, 1);
    if (text->size)
        memcpy(bytes, text->bytes, text->size);
    text->bytes = bytes;
    text->capacity = capacity;
}

void kg_put_bytes(kg_text *text, const char *bytes, size_t size)
{
    kg_text_reserve(text, size);
    memcpy(text->bytes + text->size, bytes, size);
    text->size += size;
    text->bytes[text->size] = '\0';
}

void kg_put(kg_text *text, const char *string)
{
    kg_put_bytes(text, string, strlen(string));
}

void kg_put_char(kg_text *text, char c)
{
    kg_put_bytes(text, &c, 1);
}

char *kg_copy_bytes(kg_arena *arena, const char *bytes, size_t size)
{
    return memcpy(kg_alloc(arena, size + 1, 1), bytes, size);
}

char *kg_copy_text(kg_arena *arena, const char *string)
{
    return string ? kg_copy_bytes(arena, string, strlen(string)) : NULL;
}

char *kg_format(kg_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = kg_alloc(arena, size, 1);
    va_start(arguments, format);
    (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

bool kg_same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool kg_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Text pasted into a spreadsheet often brings one along. */
static bool is_no_break_space(const char *at)
{
    return at[0] == '\xC2' && at[1] == '\xA0';
}

void kg_trim(const char **start, size_t *size)
{
    const char *first = *start, *end = first + *size;
    while (first < end) {
        if (isspace((unsigned char)*first))
            first++;
        else if (end - first >= 2 && is_no_break_space(first))
            first += 2;
        else if (isspace((unsigned char)end[-1]))
            end--;
        else if (end - first >= 2 && is_no_break_space(end - 2))
            end -= 2;
        else
            break;
    }
    *start = first;
    *size = (size_t)(end - first);
}

bool kg_is_blank(const char *text)
{
    size_t size = strlen(text);
    kg_trim(&text, &size);
    return size == 0;
}

/* Far quicker than the general way. NULL if the text is not ASCII. */
static const char *fold_ascii(kg_arena *arena, const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (!isascii((unsigned char)text[i]))
            return NULL;
    char *folded = kg_alloc(arena, size + 1, 1);
    for (size_t i = 0; i < size; i++)
        folded[i] = (char)tolower((unsigned char)text[i]);
    return folded;
}

const char *kg_fold(kg_arena *arena, const char *text)
{
    size_t size = strlen(text);
    kg_trim(&text, &size);
    if (size > LONGEST_FOLDED)
        return kg_copy_bytes(arena, text, size);
    const char *ascii = fold_ascii(arena, text, size);
    if (ascii)
        return ascii;
    size_t room = 4 * size; /* folding at most triples a text */
    uint8_t *buffer = kg_alloc(arena, room + 1, 1);
    uint8_t *folded = u8_casefold((const uint8_t *)text, size, NULL, UNINORM_NFC, buffer, &room);
    if (folded == buffer)
        return (const char *)buffer;
    free(folded);
    return kg_copy_bytes(arena, text, size);
}

int kg_word_index(const char *const *words, const char *word)
{
    for (int i = 0; words[i]; i++)
        if (strcmp(words[i], word) == 0)
            return i;
    return -1;
}

const char *kg_list_words(kg_arena *arena, const char *const *words)
{
    kg_text list = {.arena = arena};
    kg_put(&list, "");
    for (size_t i = 0; words[i]; i++) {
        if (i == WORDS_LISTED) {
            kg_put(&list, ", ...");
            break;
        }
        if (i)
            kg_put(&list, words[i + 1] ? ", " : " or ");
        kg_put(&list, kg_format(arena, "\"%.40s\"", words[i]));
    }
    return list.bytes;
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, replacements and swaps of neighbours, ignoring ASCII case. */
static size_t edit_distance(const char *a, const char *b)
{
    const size_t rows = strnlen(a, LONGEST_COMPARED), columns = strnlen(b, LONGEST_COMPARED);
    size_t cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            const bool differ =
                tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            cost[i][j] =
                least(least(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + differ);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    return cost[rows][columns];
}

const char *kg_suggest(kg_arena *arena, const char *word, const char *const *known)
{
    const char *nearest = NULL;
    size_t shortest = strnlen(word, LONGEST_COMPARED) / 2 + 1;
    for (size_t i = 0; known[i]; i++) {
        const size_t distance = edit_distance(word, known[i]);
        if (distance < shortest) {
            shortest = distance;
            nearest = known[i];
        }
    }
    if (nearest)
        return kg_format(arena, "did you mean \"%.80s\"?", nearest);
    return known[0] ? kg_format(arena, "use %s", kg_list_words(arena, known)) : "leave it out";
}

/* The output function of SplitMix64. */
uint64_t kg_hash_word(uint64_t word)
{
    word += 0x9E3779B97F4A7C15U;
    word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9U;
    word = (word ^ (word >> 27)) * 0x94D049BB133111EBU;
    return word ^ (word >> 31);
}

uint64_t kg_hash_text(const char *text)
{
    uint64_t hash = 0;
    for (; *text; text++)
        hash = kg_hash_word(hash ^ (unsigned char)*text);
    return hash;
}
