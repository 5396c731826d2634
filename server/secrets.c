#include "server/secrets.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TOKEN_WORDS = 6, LARGEST_FILE = 64 << 10 };

static kg_status blame_file(const char *path, kg_error *error)
{
    return kg_fail(error, KG_INVALID, "%s: %s", path, strerror(errno));
}

static kg_status read_file(kg_arena *arena, const char *path, const char **text, kg_error *error)
{
    char *bytes = kg_alloc(arena, LARGEST_FILE + 1, 1);
    *text = bytes;
    FILE *file = fopen(path, "re");
    if (!file)
        return blame_file(path, error);
    (void)fread(bytes, 1, LARGEST_FILE, file);
    const kg_status status = ferror(file) ? blame_file(path, error) : KG_OK;
    (void)fclose(file);
    return status;
}

static bool make_token_file(const char *path)
{
    const int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0)
        return errno == EEXIST;
    bool written = true;
    for (size_t w = 0; w < TOKEN_WORDS; w++)
        written = written && dprintf(file, "%08x", arc4random()) > 0;
    written = written && dprintf(file, "\n") > 0 && fsync(file) == 0;
    return close(file) == 0 && written;
}

/* A token that no header can carry would lock everybody out without saying why. */
static kg_status tidy_token(kg_arena *arena, const char *source, const char **token,
                            kg_error *error)
{
    static const char byte_order_mark[] = "\uFEFF";
    const char *text = *token;
    text += kg_starts_with(text, byte_order_mark) ? strlen(byte_order_mark) : 0;
    size_t size = strlen(text), sound = 0;
    kg_trim(&text, &size);
    while (sound < size && text[sound] >= ' ' && text[sound] <= '~')
        sound++;
    if (size == 0 || sound < size)
        return kg_fail(error, KG_INVALID, "%s must hold a token: one line of ASCII text", source);
    *token = kg_copy_bytes(arena, text, size);
    return KG_OK;
}

static kg_status load_token(kg_arena *arena, const char *path, const char **token, kg_error *error)
{
    if (!path)
        return *token ? tidy_token(arena, "a KRIGD_*TOKEN variable", token, error) : KG_OK;
    if (access(path, F_OK) != 0 && !make_token_file(path))
        return blame_file(path, error);
    const kg_status status = read_file(arena, path, token, error);
    return status == KG_OK ? tidy_token(arena, path, token, error) : status;
}

static kg_status load_tokens(kg_arena *arena, kg_options *options, bool exposed, kg_error *error)
{
    const char **tokens = options->http.access.tokens, **files = options->token_files;
    for (kg_rank rank = KG_READER; rank < KG_RANKS; rank++) {
        const bool needed = rank == KG_OWNER && (exposed || tokens[KG_READER] || tokens[KG_WORKER]);
        if (needed && !tokens[rank] && !files[rank]) {
            files[rank] = kg_format(arena, "%s-token", options->service.database);
            (void)fprintf(stderr, "clients need the bearer token in %s\n", files[rank]);
        }
        if (load_token(arena, files[rank], &tokens[rank], error) != KG_OK)
            return KG_INVALID;
        for (kg_rank lower = KG_READER; tokens[rank] && lower < rank; lower++)
            if (kg_same_text(tokens[lower], tokens[rank]))
                return kg_fail(error, KG_INVALID, "the full, worker and read tokens must differ");
    }
    if (!tokens[KG_OWNER] && kg_same_text(options->http.access.origins, "*"))
        return kg_fail(error, KG_INVALID,
                       "without a token, --cors-origin '*' would let any web page write here");
    return KG_OK;
}

typedef struct {
    kg_arena *arena;
    kg_options *options;
    bool exposed;
    kg_error *error;
} loading;

static kg_status load(void *context)
{
    const loading *self = context;
    kg_options *options = self->options;
    kg_http_settings *http = &options->http;
    if (options->certificate_file &&
        (read_file(self->arena, options->certificate_file, &http->certificate, self->error) ||
         read_file(self->arena, options->key_file, &http->key, self->error)))
        return KG_INVALID;
    return load_tokens(self->arena, options, self->exposed, self->error);
}

kg_status kg_secrets_load(kg_arena *arena, kg_options *options, bool exposed, kg_error *error)
{
    return kg_arena_try(arena, load, &(loading){arena, options, exposed, error}, error);
}
