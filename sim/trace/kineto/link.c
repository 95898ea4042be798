/* Links what ran on the device to the calls of the host that launched it, or waited for it. */
#include <math.h>
#include <string.h>

#include "core/error.h"
#include "core/sorting.h"
#include "trace/kineto/events.h"

static const double slow_launch_s = 50e-6; /* a launch takes 5 to 30 us unless it has to wait */

/* Calls and details both begin with their correlation. */
static gint by_correlation(gconstpointer a, gconstpointer b)
{
    return (*(const gint64 *)a > *(const gint64 *)b) - (*(const gint64 *)a < *(const gint64 *)b);
}

static gconstpointer find_correlated(GArray *sorted, gint64 correlation)
{
    guint index = 0;
    return correlation >= 0 && g_array_binary_search(sorted, &correlation, by_correlation, &index)
               ? sorted->data + (gsize)index * g_array_get_element_size(sorted)
               : NULL;
}

/* Of two slices that start together, the outer one comes first. */
static gint by_thread_and_start(gconstpointer first, gconstpointer second)
{
    const SimHostSlice *a = first;
    const SimHostSlice *b = second;
    if (a->thread != b->thread)
        return a->thread < b->thread ? -1 : 1;
    if (a->span.start_s != b->span.start_s)
        return a->span.start_s < b->span.start_s ? -1 : 1;
    return (a->span.end_s < b->span.end_s) - (a->span.end_s > b->span.end_s);
}

static const SimHostSlice *find_annotation(const SimKinetoEvents *events,
                                           const SimRuntimeCall *call)
{
    const SimHostSlice *slices = (const SimHostSlice *)events->annotations->data;
    SimHostSlice wanted = {{call->span.start_s, -INFINITY}, .thread = call->thread};
    guint n_before = 0;
    for (guint high = events->annotations->len; n_before < high;) {
        guint middle = (n_before + high) / 2;
        if (by_thread_and_start(&slices[middle], &wanted) <= 0)
            n_before = middle + 1;
        else
            high = middle;
    }
    const SimHostSlice *slice = n_before > 0 ? &slices[n_before - 1] : NULL;
    return slice != NULL && slice->thread == call->thread && slice->span.end_s >= call->span.start_s
               ? slice
               : NULL;
}

/* A kernel without arguments takes the kind and the size of the annotation around its launch. Of
 * several under one annotation, only the first has a known size. */
static void annotate(const SimKinetoEvents *events, const SimActivity *activity,
                     const SimRuntimeCall *call)
{
    const SimHostSlice *slice = find_annotation(events, call);
    SimProfileMessage *message = sim_profile_message(events->profile, activity);
    if (slice == NULL || message->size_bytes > 0)
        return;
    SimProfileMessage *around =
        &g_array_index(events->profile->messages, SimProfileMessage, slice->message);
    if (around->collective != SIM_SENDRECV) {
        message->collective = around->collective;
        message->size_bytes = around->size_bytes;
    }
    around->size_bytes = 0;
}

static void add_wait(SimProfile *profile, SimWaitKind kind, const SimRuntimeCall *call, gint stream,
                     gint awaited_stream, double recorded_s)
{
    SimHostWait wait = {kind,           call->thread,       stream,
                        awaited_stream, call->span.start_s, call->span.end_s,
                        recorded_s};
    g_array_append_val(profile->waits, wait);
}

/* A copy to pageable memory returns only when it is done. */
static void link_activity(const SimKinetoEvents *events, SimActivity *activity)
{
    const SimRuntimeCall *call = find_correlated(events->calls, activity->correlation);
    if (call == NULL)
        return;
    gboolean blocks =
        activity->end_s <= call->span.end_s &&
        (call->kind == SIM_CALL_BLOCKING_COPY || strstr(activity->name, "-> Pageable") != NULL);
    activity->thread = call->thread;
    activity->issued_s = blocks ? call->span.start_s : call->span.end_s;
    if (blocks)
        add_wait(events->profile, SIM_WAIT_FOR_STREAM, call, SIM_ANY_STREAM, (gint)activity->stream,
                 call->span.end_s);
    if (activity->work == SIM_WORK_COMMUNICATION)
        annotate(events, activity, call);
}

/* The waits inside a collective's annotation are between the library's own streams. */
static void link_wait(const SimKinetoEvents *events, const SimRuntimeCall *call)
{
    SimWaitKind kind = (SimWaitKind)(call->kind - SIM_CALL_WAIT);
    const SimSyncDetail *detail = find_correlated(events->details, call->correlation);
    const SimRuntimeCall *record =
        detail != NULL ? find_correlated(events->calls, detail->record_correlation) : NULL;
    if (detail != NULL && kind == SIM_WAIT_FOR_STREAM)
        add_wait(events->profile, kind, call, SIM_ANY_STREAM, detail->stream, call->span.end_s);
    else if (record != NULL && detail->awaited_stream != SIM_ANY_STREAM)
        add_wait(events->profile, kind, call, detail->stream, detail->awaited_stream,
                 record->span.end_s);
    else if (kind != SIM_WAIT_IN_STREAM || find_annotation(events, call) == NULL)
        add_wait(events->profile, kind, call, SIM_ANY_STREAM, SIM_ANY_STREAM, call->span.end_s);
}

static void link_device(SimKinetoEvents *events)
{
    g_array_sort(events->calls, by_correlation);
    g_array_sort(events->details, by_correlation);
    g_array_sort(events->annotations, by_thread_and_start);
    for (guint i = 0; i < events->profile->activities->len; i++)
        link_activity(events, sim_profile_activity(events->profile, i));
    for (guint i = 0; i < events->calls->len; i++) {
        const SimRuntimeCall *call = &g_array_index(events->calls, SimRuntimeCall, i);
        if (call->kind >= SIM_CALL_WAIT)
            link_wait(events, call);
        else if (call->kind == SIM_CALL_LAUNCH &&
                 call->span.end_s - call->span.start_s > slow_launch_s)
            add_wait(events->profile, SIM_WAIT_FOR_ROOM, call, SIM_ANY_STREAM, SIM_ANY_STREAM,
                     call->span.end_s);
    }
}

static void add_host_activity(SimProfile *profile, const SimHostSlice *slice, double issued_s)
{
    SimActivity activity = {
        issued_s,
        slice->span.start_s,
        slice->span.end_s,
        slice->name,
        -1,
        slice->thread,
        profile->streams->len - 1,
        slice->message,
        (guint8)sim_work_of_name(slice->name),
        .follows_wait = strstr(slice->name, "copy_bucket_to_grad") != NULL,
    };
    if (activity.work == SIM_WORK_COMMUNICATION && !g_str_has_prefix(slice->name, "gloo:"))
        activity.work = SIM_KERNEL_POINTWISE;
    g_array_append_val(profile->activities, activity);
}

/* Each thread is a stream. Gloo's workers share one, on which a collective is issued when its
 * c10d operator is called, if those can be paired off. */
static void link_host(SimKinetoEvents *events)
{
    SimProfile *profile = events->profile;
    profile->is_on_cpu = TRUE;
    profile->device = "CPU";
    g_autoptr(GArray) requests = g_array_new(FALSE, FALSE, sizeof(SimHostSlice));
    g_array_sort(events->operators, by_thread_and_start);
    const SimHostSlice *outer = NULL;
    for (guint i = 0; i < events->operators->len; i++) {
        const SimHostSlice *slice = &g_array_index(events->operators, SimHostSlice, i);
        if (g_str_has_prefix(slice->name, "c10d::"))
            g_array_append_vals(requests, slice, 1);
        if (outer == NULL || slice->thread != outer->thread) {
            g_autofree char *name = g_strdup_printf("thread %u", slice->thread);
            g_ptr_array_add(profile->streams, (gpointer)g_intern_string(name));
        } else if (slice->span.start_s < outer->span.end_s - 1e-10) {
            continue;
        }
        outer = slice;
        add_host_activity(profile, slice, slice->span.start_s);
    }
    sim_sort_by_field(requests, offsetof(SimHostSlice, span.start_s));
    sim_sort_by_field(events->annotations, offsetof(SimHostSlice, span.start_s));
    g_ptr_array_add(profile->streams, (gpointer)g_intern_string("gloo"));
    const GArray *issues =
        requests->len == events->annotations->len ? requests : events->annotations;
    for (guint i = 0; i < events->annotations->len; i++) {
        SimHostSlice slice = g_array_index(events->annotations, SimHostSlice, i);
        slice.thread = g_array_index(issues, SimHostSlice, i).thread;
        if (g_str_has_prefix(slice.name, "gloo:"))
            add_host_activity(profile, &slice, g_array_index(issues, SimHostSlice, i).span.start_s);
    }
}

static gboolean is_in_step(const SimActivity *activity, const SimProfilerStep *step)
{
    double time_s = isfinite(activity->issued_s) ? activity->issued_s : activity->start_s;
    return time_s >= step->span.start_s && time_s < step->span.end_s;
}

static gboolean keep_step(const SimKinetoEvents *events, gint64 number, GError **error)
{
    SimProfile *profile = events->profile;
    g_autoptr(GString) numbers = g_string_new("");
    for (guint i = 0; i < events->steps->len; i++) {
        const SimProfilerStep *step = &g_array_index(events->steps, SimProfilerStep, i);
        if (i < 20)
            g_string_append_printf(numbers, "%s%" G_GINT64_FORMAT, i > 0 ? ", " : "", step->number);
        if (step->number != number)
            continue;
        guint n_kept = 0;
        for (guint index = 0; index < profile->activities->len; index++) {
            if (is_in_step(sim_profile_activity(profile, index), step))
                *sim_profile_activity(profile, n_kept++) = *sim_profile_activity(profile, index);
        }
        g_array_set_size(profile->activities, n_kept);
        profile->n_steps = 1;
        return n_kept > 0 || sim_refuse(error,
                                        "%s: trace.step: nothing ran in step %" G_GINT64_FORMAT
                                        "; choose another",
                                        profile->path, number);
    }
    return sim_refuse(error, "%s: trace.step: there is no ProfilerStep#%" G_GINT64_FORMAT "; %s%s",
                      profile->path, number, numbers->len > 0 ? "the steps are " : "remove the key",
                      numbers->str);
}

/* The profiler may close with a step in which nothing runs. */
static guint count_steps(const SimKinetoEvents *events)
{
    double last_s = -INFINITY;
    for (guint i = 0; i < events->profile->activities->len; i++) {
        const SimActivity *activity = sim_profile_activity(events->profile, i);
        last_s = MAX(last_s, isfinite(activity->issued_s) ? activity->issued_s : activity->start_s);
    }
    guint n_steps = 0;
    for (guint i = 0; i < events->steps->len; i++)
        n_steps += g_array_index(events->steps, SimProfilerStep, i).span.start_s <= last_s;
    return MAX(n_steps, 1);
}

gboolean sim_kineto_link(SimKinetoEvents *events, gint64 step, GError **error)
{
    SimProfile *profile = events->profile;
    if (profile->activities->len > 0)
        link_device(events);
    else
        link_host(events);
    if (profile->activities->len == 0)
        return sim_refuse(
            error,
            "%s: has no kernels or operators of PyTorch's profiler; give a trace from "
            "torch.profiler's export_chrome_trace()",
            profile->path);
    profile->n_steps = count_steps(events);
    return step < 0 || keep_step(events, step, error);
}
