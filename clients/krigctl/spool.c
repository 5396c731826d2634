#include "clients/krigctl/spool.h"

#include "clients/krigctl/console.h"
#include "clients/krigctl/summary.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define UNSENT ".unsent"
#define REFUSED ".refused"

bool kc_spool_open(kg_scope *scope, const char *folder, const json_t *status, kc_spool *spool)
{
    kg_text prefix = {.arena = &scope->arena};
    kg_put(&prefix, kc_value_text(prefix.arena, json_object_get(status, "name")));
    kg_put_char(&prefix, '-');
    for (const char *c = kc_value_text(prefix.arena, json_object_get(status, "created_at")); *c;
         c++)
        if (isdigit((unsigned char)*c))
            kg_put_char(&prefix, *c);
    kg_put_char(&prefix, '-');
    *spool = (kc_spool){folder, prefix.bytes};
    return ((mkdir(folder, S_IRWXU) == 0 || errno == EEXIST) &&
            access(kg_format(prefix.arena, "%s/.", folder), R_OK | W_OK) == 0) ||
           KC_FAIL(scope, "cannot keep results in \"%s\": %s; name another folder with --spool",
                   folder, strerror(errno));
}

static const char *path_of(kg_arena *arena, const kc_spool *spool, json_int_t id, const char *end)
{
    return kg_format(arena, "%s/%s%lld%s", spool->folder, spool->prefix, id, end);
}

static void sync_folder(const kc_spool *spool)
{
    const int folder = open(spool->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        (void)fsync(folder);
        close(folder);
    }
}

/* Through a rename, as half a number would be read as a number. If the disk fails, the log has to
 * do: the record can still be sent from memory. */
static void store(kg_arena *arena, const kc_spool *spool, const char *path, kg_text text)
{
    char *draft = kg_format(arena, "%s.XXXXXX", path);
    const int file = mkostemp(draft, O_CLOEXEC);
    errno = file < 0 ? errno : ENOSPC; /* a short write sets none */
    if (file >= 0 && write(file, text.bytes, text.size) == (ssize_t)text.size && fsync(file) == 0 &&
        rename(draft, path) == 0) {
        sync_folder(spool);
    } else {
        kc_say("cannot write %s: %s; it would hold: %s", path, strerror(errno), text.bytes);
        (void)unlink(draft);
    }
    if (file >= 0)
        close(file);
}

static void add_whereabouts(kg_scope *scope, json_int_t id, const char *path, const char *advice)
{
    kg_blame(scope, scope->fault.code, NULL, "trial %lld: %.350s; its result is kept in %s, %s", id,
             scope->fault.detail, path, advice);
}

void kc_spool_set_aside(kg_scope *scope, const kc_spool *spool, json_int_t id, kg_text output)
{
    const char *path = path_of(&scope->arena, spool, id, REFUSED);
    store(&scope->arena, spool, path, output);
    add_whereabouts(scope, id, path, "to be told by hand");
}

/* Whether the record itself is at fault, so that sending it again is no use. */
static bool was_refused(const kg_fault *fault)
{
    const unsigned status = kg_fault_kinds[fault->code].status;
    return status == 400 || (status >= 404 && status <= 422);
}

static bool send_stored(kg_scope *scope, const kc_spool *spool, const kc_link *link, json_int_t id,
                        kg_text record, const json_t **trial)
{
    const char *path = path_of(&scope->arena, spool, id, UNSENT);
    const kc_request tell = {.method = "POST", .suffix = "/tell", .body = record};
    json_t *receipt;
    const bool sent = kc_call_json(scope, link, tell, &receipt);
    if (sent) {
        *trial = json_array_get(json_object_get(receipt, "trials"), 0);
    } else if (was_refused(&scope->fault)) {
        kc_spool_set_aside(scope, spool, id, record);
    } else {
        add_whereabouts(scope, id, path, "for the next worker to send");
        return false;
    }
    (void)unlink(path);
    return sent;
}

bool kc_spool_deliver(kg_scope *scope, const kc_spool *spool, const kc_link *link, json_int_t id,
                      kg_text record, const json_t **trial)
{
    store(&scope->arena, spool, path_of(&scope->arena, spool, id, UNSENT), record);
    return send_stored(scope, spool, link, id, record, trial);
}

/* The trial whose unsent result a file holds, or 0. */
static json_int_t trial_in(const kc_spool *spool, const char *name)
{
    if (!kg_starts_with(name, spool->prefix))
        return 0;
    char *end;
    const json_int_t id = strtoll(name + strlen(spool->prefix), &end, 10);
    return strcmp(end, UNSENT) == 0 ? id : 0;
}

static void close_folder(void *folder)
{
    closedir(folder);
}

bool kc_spool_flush(kg_scope *scope, const kc_spool *spool, const kc_link *link)
{
    DIR *folder = opendir(spool->folder);
    if (!folder)
        return KC_FAIL(scope, "cannot read %s: %s", spool->folder, strerror(errno));
    kg_scope_defer(scope, close_folder, folder);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const json_int_t id = trial_in(spool, entry->d_name);
        kg_text record;
        const json_t *trial;
        /* Another worker may have sent and removed it just now. */
        if (!id || !kc_read_file(scope, path_of(&scope->arena, spool, id, UNSENT), &record))
            continue;
        if (send_stored(scope, spool, link, id, record, &trial))
            kc_say("from the spool, %s", kc_describe_trial(&scope->arena, trial));
        else if (was_refused(&scope->fault))
            kc_say("%s", scope->fault.detail);
        else
            return false;
    }
    return true;
}
