#include "trace/kineto/events.h"

#include <math.h>
#include <string.h>

#include "core/error.h"
#include "core/job/parallelism.h"
#include "trace/perfetto/perfetto.h"
#include "trace/stream.h"

static const double max_id = 9e15, max_time_us = 1e17;

typedef struct {
    SimKinetoEvents events;
    SimProfiles *set;
    GHashTable *ids;          /* of a thread or a stream, as text, to its number plus 1 */
    GHashTable *works;        /* an interned name, to its SimWork plus 1 */
    GHashTable *of_rank;      /* in a timeline of ours, a rank to its SimProfile */
    double first_us, base_us; /* the first is NAN until an event has a time */
    guint n_untimed;
    gboolean has_bad_world;
} Reader;

typedef struct {
    const cJSON *json, *args;
    const char *name, *category;
    SimSpan span;
} Event;

static gint64 id_of(const cJSON *object, const char *name)
{
    return sim_json_count(object, name, max_id);
}

/* Old traces have strings for threads. */
static guint thread_of(const Event *event)
{
    const cJSON *thread = sim_json_member(event->json, "tid");
    return cJSON_IsString(thread) ? g_str_hash(thread->valuestring)
                                  : (guint)id_of(event->json, "tid");
}

static guint find_stream(Reader *reader, SimProfile *profile, gint64 device, gint64 id)
{
    char key[64];
    g_snprintf(key, sizeof key, "stream %" G_GINT64_FORMAT " of %" G_GINT64_FORMAT, id, device);
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(reader->ids, key));
    if (number > 0)
        return number - 1;
    g_hash_table_insert(reader->ids, g_strdup(key), GUINT_TO_POINTER(profile->streams->len + 1));
    g_autofree char *name = g_strndup(key, (gsize)(strstr(key, " of ") - key));
    gboolean is_taken = g_ptr_array_find(profile->streams, g_intern_string(name), NULL);
    g_ptr_array_add(profile->streams, (gpointer)g_intern_string(is_taken ? key : name));
    return profile->streams->len - 1;
}

static gint stream_in_args(Reader *reader, const Event *event, const char *name)
{
    gint64 id = id_of(event->args, name);
    return id < 0 || id == G_MAXUINT32
               ? SIM_ANY_STREAM
               : (gint)find_stream(reader, reader->events.profile, id_of(event->json, "pid"), id);
}

static guint work_of(Reader *reader, const char *name)
{
    guint work = GPOINTER_TO_UINT(g_hash_table_lookup(reader->works, name));
    if (work == 0)
        g_hash_table_insert(reader->works, (gpointer)name,
                            GUINT_TO_POINTER(work = sim_work_of_name(name) + 1));
    return work - 1;
}

/* Our own files give the family. */
static guint8 work_named(const char *family, guint fallback)
{
    int work = sim_find_name(family, sim_kernel_family_names);
    return (guint8)(work >= 0 ? (guint)work : fallback);
}

static guint add_message(SimProfile *profile, const char *name, const cJSON *args)
{
    SimProfileMessage message = sim_kineto_message(name, args);
    return g_array_append_val(profile->messages, message)->len - 1;
}

static void read_activity(Reader *reader, const Event *event)
{
    SimProfile *profile = reader->events.profile;
    gint stream = stream_in_args(reader, event, "stream");
    SimActivity activity = {
        -INFINITY,
        event->span.start_s,
        event->span.end_s,
        g_intern_string(event->name),
        id_of(event->args, "correlation"),
        .stream = stream != SIM_ANY_STREAM
                      ? (guint)stream
                      : find_stream(reader, profile, id_of(event->json, "pid"), thread_of(event)),
    };
    activity.work =
        work_named(sim_json_text(event->args, "family"), work_of(reader, activity.name));
    if (activity.work == SIM_WORK_COMMUNICATION)
        activity.message = add_message(profile, event->name, event->args);
    g_array_append_val(profile->activities, activity);
    g_array_set_size(reader->events.operators, 0);

    const cJSON *after = sim_json_member(event->args, "after");
    if (after == NULL)
        return;
    GSList *awaited = NULL;
    for (const cJSON *item = after->child; item != NULL; item = item->next)
        awaited = g_slist_prepend(awaited, GSIZE_TO_POINTER(sim_json_as_count(item, max_id)));
    g_hash_table_insert(profile->awaited, GSIZE_TO_POINTER(activity.correlation), awaited);
}

static const struct {
    const char *pattern;
    guint kind;
} runtime_calls[] = {
    {"Launch", SIM_CALL_LAUNCH},
    {"StreamWaitEvent", SIM_CALL_WAIT + SIM_WAIT_IN_STREAM},
    {"StreamSynchronize", SIM_CALL_WAIT + SIM_WAIT_FOR_STREAM},
    {"EventSynchronize", SIM_CALL_WAIT + SIM_WAIT_FOR_EVENT},
    {"Synchronize", SIM_CALL_WAIT + SIM_WAIT_FOR_DEVICE},
    {"EventRecord", SIM_CALL_RECORD},
    {"Async", SIM_CALL_LAUNCH},
    {"Memset", SIM_CALL_LAUNCH},
    {"Memcpy", SIM_CALL_BLOCKING_COPY},
};

static void read_call(Reader *reader, const Event *event)
{
    for (gsize i = 0; i < G_N_ELEMENTS(runtime_calls); i++) {
        if (strstr(event->name, runtime_calls[i].pattern) == NULL)
            continue;
        SimRuntimeCall call = {id_of(event->args, "correlation"), event->span, thread_of(event),
                               runtime_calls[i].kind};
        g_array_append_val(reader->events.calls, call);
        return;
    }
}

static void read_sync(Reader *reader, const Event *event)
{
    SimSyncDetail detail = {
        id_of(event->args, "correlation"), id_of(event->args, "wait_on_cuda_event_record_corr_id"),
        stream_in_args(reader, event, "stream"), stream_in_args(reader, event, "wait_on_stream")};
    g_array_append_val(reader->events.details, detail);
}

/* Operators matter only in a trace that has no device. */
static void read_host_slice(Reader *reader, const Event *event)
{
    SimKinetoEvents *events = &reader->events;
    const char *name = event->name;
    if (g_str_has_prefix(name, "ProfilerStep#")) {
        SimProfilerStep step = {g_ascii_strtoll(strchr(name, '#') + 1, NULL, 10), event->span};
        g_array_append_val(events->steps, step);
    } else if (g_str_has_prefix(name, "nccl:") || g_str_has_prefix(name, "gloo:")) {
        SimHostSlice slice = {event->span, g_intern_string(name), thread_of(event),
                              add_message(events->profile, name, event->args)};
        g_array_append_val(events->annotations, slice);
    } else if (events->profile->activities->len == 0 &&
               g_ascii_strcasecmp(event->category, "user_annotation") != 0) {
        SimHostSlice slice = {event->span, g_intern_string(name), thread_of(event), 0};
        g_array_append_val(events->operators, slice);
    }
}

/* The second spellings are those of PyTorch 1.8 to 1.11. */
static const struct {
    const char *category;
    void (*read)(Reader *reader, const Event *event);
} categories[] = {
    {"cpu_op", read_host_slice},   {"operator", read_host_slice},
    {"cuda_runtime", read_call},   {"runtime", read_call},
    {"gpu_memcpy", read_activity}, {"memcpy", read_activity},
    {"gpu_memset", read_activity}, {"memset", read_activity},
    {"kernel", read_activity},     {"cuda_driver", read_call},
    {"cuda_sync", read_sync},      {"user_annotation", read_host_slice},
};

/* A slice of trace/perfetto/perfetto.c, where rank r is process r + 1. */
static void read_own_slice(Reader *reader, const Event *event)
{
    gint64 rank = id_of(event->json, "pid") - 1;
    if (!cJSON_HasObjectItem(event->args, "what") || rank < 0 || rank >= reader->set->shown_as->len)
        return;
    SimProfile *profile = g_hash_table_lookup(reader->of_rank, GINT_TO_POINTER(rank));
    if (profile == NULL) {
        profile = sim_profile_new(reader->events.profile->path);
        profile->rank = (gint)rank;
        profile->world_size = (gint)reader->set->shown_as->len;
        profile->origin_us = reader->first_us;
        profile->n_steps = 1;
        g_hash_table_insert(reader->of_rank, GINT_TO_POINTER(rank), profile);
        g_ptr_array_add(reader->set->profiles, profile);
    }
    guint other =
        g_str_equal(event->category, "offload") ? SIM_WORK_HOST_COPY : SIM_WORK_COMMUNICATION;
    SimActivity activity = {
        -INFINITY,
        event->span.start_s,
        event->span.end_s,
        g_intern_string(event->name),
        .stream = find_stream(reader, profile, rank, thread_of(event) % SIM_TRACE_TRACKS),
        .work = work_named(event->category, other)};
    if (activity.work == SIM_WORK_COMMUNICATION)
        activity.message = add_message(profile, sim_json_text_or_empty(event->args, "what"), NULL);
    g_array_append_val(profile->activities, activity);
}

static gboolean read_span(Reader *reader, Event *event)
{
    double start_us = cJSON_GetNumberValue(sim_json_member(event->json, "ts"));
    double time_us = cJSON_GetNumberValue(sim_json_member(event->json, "dur"));
    if (!(fabs(start_us) < max_time_us && time_us >= 0 && time_us < max_time_us))
        return FALSE;
    if (isnan(reader->first_us))
        reader->first_us = start_us;
    start_us -= reader->first_us;
    event->span = (SimSpan){1e-6 * start_us, 1e-6 * (start_us + time_us)};
    return TRUE;
}

static void read_event(cJSON *json, gpointer data)
{
    Reader *reader = data;
    SimProfile *profile = reader->events.profile;
    Event event = {json, sim_json_member(json, "args"), sim_json_text_or_empty(json, "name"),
                   .category = sim_json_text_or_empty(json, "cat")};
    if (g_str_equal(event.name, "[memory]") && id_of(event.args, "Device Type") > 0)
        profile->peak_bytes =
            MAX(profile->peak_bytes, (double)id_of(event.args, "Total Allocated"));
    if (!g_str_equal(sim_json_text_or_empty(json, "ph"), "X"))
        return;
    gsize i = 0;
    while (i < G_N_ELEMENTS(categories) &&
           g_ascii_strcasecmp(event.category, categories[i].category) != 0)
        i++;
    gboolean is_timeline = reader->set->shown_as->len > 0;
    if (!is_timeline && i == G_N_ELEMENTS(categories))
        return;
    if (!read_span(reader, &event))
        reader->n_untimed++;
    else if (is_timeline)
        read_own_slice(reader, &event);
    else
        categories[i].read(reader, &event);
}

static void read_member(const char *name, const cJSON *value, gpointer data)
{
    Reader *reader = data;
    SimProfile *profile = reader->events.profile;
    if (g_str_equal(name, "distributedInfo")) {
        profile->rank = (gint)sim_json_count(value, "rank", SIM_MAX_DEVICES - 1);
        profile->world_size = (gint)sim_json_count(value, "world_size", SIM_MAX_DEVICES);
        reader->has_bad_world =
            (profile->rank < 0 && cJSON_HasObjectItem(value, "rank")) ||
            (profile->world_size < 0 && cJSON_HasObjectItem(value, "world_size"));
    } else if (g_str_equal(name, "deviceProperties") &&
               *sim_json_text_or_empty(value, "name") != '\0') {
        profile->device = g_intern_string(sim_json_text_or_empty(value, "name"));
    } else if (g_str_equal(name, "baseTimeNanoseconds")) {
        reader->base_us = 1e-3 * (double)MAX(sim_json_as_count(value, 9e18), 0);
    } else if (g_str_equal(name, "shardsim")) {
        reader->set->is_ours = profile->names_waits = TRUE;
        reader->set->is_simulated = !cJSON_IsTrue(sim_json_member(value, "measured"));
        const cJSON *shown = NULL;
        cJSON_ArrayForEach(shown, sim_json_member(value, "shown_as"))
        {
            if (reader->set->shown_as->len < SIM_MAX_DEVICES)
                g_array_append_val(reader->set->shown_as, shown->valueint);
        }
    }
}

static gboolean finish(Reader *reader, gint64 step, GPtrArray *notes, GError **error)
{
    SimProfile *profile = reader->events.profile;
    if (reader->has_bad_world)
        sim_note(notes,
                 "%s: distributedInfo: a rank or world_size outside 0 to 1,048,576 is left out",
                 profile->path);
    if (reader->n_untimed > 0)
        sim_note(notes, "%s: %u events are left out, whose ts or dur is no time", profile->path,
                 reader->n_untimed);
    if (reader->set->shown_as->len > 0)
        return g_hash_table_size(reader->of_rank) > 0 ||
               sim_refuse(error, "%s: the timeline has no operations; write it again",
                          profile->path);
    profile->origin_us = reader->base_us + reader->first_us;
    if (!sim_kineto_link(&reader->events, reader->set->is_ours ? -1 : step, error))
        return FALSE;
    for (guint i = 0; i < profile->messages->len; i++)
        sim_kineto_complete_message(&g_array_index(profile->messages, SimProfileMessage, i),
                                    profile->world_size);
    g_ptr_array_add(reader->set->profiles, g_steal_pointer(&reader->events.profile));
    return TRUE;
}

gboolean sim_kineto_read(const char *path, gint64 step, SimProfiles *set, GPtrArray *notes,
                         GError **error)
{
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(SimRuntimeCall));
    g_autoptr(GArray) details = g_array_new(FALSE, FALSE, sizeof(SimSyncDetail));
    g_autoptr(GArray) operators = g_array_new(FALSE, FALSE, sizeof(SimHostSlice));
    g_autoptr(GArray) annotations = g_array_new(FALSE, FALSE, sizeof(SimHostSlice));
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(SimProfilerStep));
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) works = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) of_rank = g_hash_table_new(NULL, NULL);
    SimKinetoEvents events = {sim_profile_new(path), calls, details, operators, annotations, steps};
    Reader reader = {events, set, ids, works, of_rank, .first_us = NAN};
    gboolean is_read =
        sim_trace_stream(path, &(SimTraceVisitor){read_member, read_event, &reader}, error) &&
        finish(&reader, step, notes, error);
    g_clear_pointer(&reader.events.profile, sim_profile_free);
    return is_read;
}
