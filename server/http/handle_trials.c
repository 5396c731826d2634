#include "api/export.h"
#include "api/spec_edit.h"
#include "server/http/handlers.h"

bool kg_handle_ask(kg_exchange *x)
{
    kg_study study;
    kg_ask ask;
    kg_answer answer;
    if (!kg_service_open(x->service, &x->scope, x->name, &study) ||
        !kg_ask_decode(&x->scope, study.spec, &x->body, &ask) ||
        !kg_service_ask(x->service, &x->scope, &study, &ask, &answer))
        return false;
    if (x->wants_csv) {
        x->reply.content_type = KG_CSV_TYPE;
        kg_table_header(&x->reply.text, study.spec, KG_WORKSHEET);
        kg_table_rows(&x->reply.text, study.spec, KG_WORKSHEET, &answer.trials);
    } else {
        kg_answer_encode(&x->reply.text, study.spec, &answer);
    }
    return true;
}

bool kg_handle_tell(kg_exchange *x)
{
    kg_study study;
    kg_tell tell;
    kg_receipt receipt;
    if (!kg_service_open(x->service, &x->scope, x->name, &study) ||
        !kg_tell_decode(&x->scope, study.spec, &x->body, &x->query.flat, &tell) ||
        !kg_service_tell(x->service, &x->scope, &study, &tell, x->query.dry_run, &receipt))
        return false;
    kg_receipt_encode(&x->reply.text, study.spec, &receipt);
    return true;
}

/* An export reads one page at a time, each in a transaction of its own. A slow client then holds
 * neither memory nor a snapshot that would keep the write-ahead log from being reused. */
typedef struct {
    kg_study first; /* as it was when the header was written */
    kg_trial_filter filter;
} export_stream;

static void put_export_page(kg_exchange *x, export_stream *stream, const kg_trial_page *page)
{
    const kg_trial_list *trials = &page->trials;
    kg_table_rows(&x->reply.text, stream->first.spec, KG_EXPORT, trials);
    if (page->more)
        stream->filter.after = trials->rows[trials->count - 1].id;
    else
        x->reply.more = NULL;
}

static bool continue_export(kg_exchange *x)
{
    export_stream *stream = x->reply.stream;
    kg_arena *arena = &x->scope.arena;
    kg_study study;
    kg_trial_page page;
    if (!kg_service_trials(x->service, &x->scope, x->name, &stream->filter, &study, &page) ||
        study.created_at != stream->first.created_at)
        return false;
    /* Rows must go on matching the header, whatever edits have happened since. */
    if (study.spec_tag != stream->first.spec_tag &&
        !kg_translation_make(arena, stream->first.spec, study.spec).keeps_layout)
        return false;
    put_export_page(x, stream, &page);
    return true;
}

static bool start_export(kg_exchange *x, const kg_trial_filter *filter)
{
    export_stream *stream = KG_NEW(&x->scope.arena, export_stream, 1);
    stream->filter = *filter;
    x->reply.part = kg_arena_mark(&x->scope.arena);
    kg_trial_page page;
    if (!kg_service_trials(x->service, &x->scope, x->name, filter, &stream->first, &page))
        return false;
    x->reply.content_type = KG_CSV_TYPE;
    x->reply.stream = stream;
    x->reply.more = x->query.limit ? NULL : continue_export;
    kg_table_header(&x->reply.text, stream->first.spec, KG_EXPORT);
    put_export_page(x, stream, &page);
    return true;
}

bool kg_handle_trials(kg_exchange *x)
{
    kg_trial_filter filter = x->query.trials;
    filter.limit = x->query.limit;
    if (x->wants_csv)
        return start_export(x, &filter);
    kg_study study;
    kg_trial_page page;
    if (!kg_service_trials(x->service, &x->scope, x->name, &filter, &study, &page))
        return false;
    kg_trial_page_encode(&x->reply.text, study.spec, &page);
    return true;
}

static bool reply_with_trial(kg_exchange *x, const kg_study *study, const kg_trial_row *trial)
{
    kg_trial_encode(&x->reply.text, study->spec, trial);
    return true;
}

bool kg_handle_trial(kg_exchange *x)
{
    kg_study study;
    kg_trial_row trial;
    return kg_service_trial(x->service, &x->scope, x->name, x->id, &study, &trial) &&
           reply_with_trial(x, &study, &trial);
}

bool kg_handle_correct(kg_exchange *x)
{
    kg_study study;
    kg_record correction;
    kg_trial_row trial;
    return kg_service_open(x->service, &x->scope, x->name, &study) &&
           kg_correction_decode(&x->scope, study.spec, &x->body, &correction) &&
           kg_service_correct(x->service, &x->scope, &study, x->id, &correction, &trial) &&
           reply_with_trial(x, &study, &trial);
}

bool kg_handle_heartbeat(kg_exchange *x)
{
    kg_study study;
    double lease_seconds;
    kg_trial_row trial;
    return kg_service_open(x->service, &x->scope, x->name, &study) &&
           kg_heartbeat_decode(&x->scope, &x->body, &lease_seconds) &&
           kg_service_heartbeat(x->service, &x->scope, &study, x->id, lease_seconds, &trial) &&
           reply_with_trial(x, &study, &trial);
}
