#include "study/picture/trace_picture.h"

#include "core/io/json.h"
#include "study/picture/picture.h"
#include "trace/perfetto/perfetto.h"
#include "trace/stream.h"

enum { MAX_PAIRS = SIM_PICTURE_MAX_RANKS / 2 };

/* Keeps ranks at equal distances: as many as there is room for, but at least one. */
static void thin_out(GArray *ranks, double slices_per_pair)
{
    guint n_kept = (guint)CLAMP(SIM_PICTURE_MAX_SLICES / MAX(slices_per_pair, 1), 1, MAX_PAIRS);
    if (ranks->len <= n_kept)
        return;
    for (guint i = 0; i < n_kept; i++)
        g_array_index(ranks, guint, i) =
            g_array_index(ranks, guint, (guint64)i * ranks->len / n_kept);
    g_array_set_size(ranks, n_kept);
}

static cJSON *add_side(SimPicture *picture, guint rank, guint side, const cJSON *labels)
{
    g_autofree char *name = g_strdup_printf("rank %u", rank);
    cJSON *object =
        sim_picture_add_rank(picture, name, cJSON_GetArrayItem(labels, (int)side)->valuestring);
    cJSON_AddNumberToObject(object, "side", side);
    return object;
}

static cJSON *finish(SimPicture *picture, guint n_pairs)
{
    cJSON *root = sim_picture_finish(picture);
    cJSON_AddNumberToObject(root, "pairs", n_pairs);
    return root;
}

/* One rank of a file from --trace, as it is read. */
typedef struct {
    GArray *tracks[SIM_TRACE_TRACKS]; /* SimSlice */
    const char *names[SIM_TRACE_TRACKS];
    SimMemoryCurve *memory;
    cJSON *packed_memory;
} Process;

typedef struct {
    SimPicture *picture;
    GHashTable *processes; /* a wanted rank of the file, to its Process */
} Reading;

static void free_process(gpointer data)
{
    Process *process = data;
    for (guint i = 0; i < SIM_TRACE_TRACKS; i++)
        g_clear_pointer(&process->tracks[i], g_array_unref);
    cJSON_Delete(process->packed_memory);
    g_free(process->memory);
    g_free(process);
}

static gint integer_of(const cJSON *object, const char *name)
{
    const cJSON *value = sim_json_member(object, name);
    return cJSON_IsNumber(value) && value->valueint >= 0 ? value->valueint : SIM_NO_INDEX;
}

static double seconds_of(const cJSON *event, const char *name)
{
    return 1e-6 * cJSON_GetNumberValue(sim_json_member(event, name));
}

static SimSlice read_slice(SimPicture *picture, const cJSON *event)
{
    const cJSON *args = sim_json_member(event, "args");
    const char *unit = sim_json_text(args, "unit");
    SimStyle style = {sim_json_text(event, "name"), sim_json_text(event, "cat"),
                      sim_json_text(args, "what"), .phase = sim_json_text(args, "phase")};
    double start_s = seconds_of(event, "ts");
    return (SimSlice){{start_s, start_s + seconds_of(event, "dur")},
                      sim_picture_add_style(picture, style),
                      unit != NULL ? sim_picture_add_unit(picture, unit) : SIM_NO_INDEX,
                      integer_of(args, "microbatch")};
}

static void read_event(cJSON *event, gpointer data)
{
    Reading *reading = data;
    Process *process =
        g_hash_table_lookup(reading->processes, GINT_TO_POINTER(integer_of(event, "pid") - 1));
    const char *type = sim_json_text(event, "ph");
    const char *name = sim_json_text(event, "name");
    const cJSON *args = sim_json_member(event, "args");
    if (process == NULL || type == NULL || name == NULL || integer_of(event, "tid") < 0)
        return;
    gint track = integer_of(event, "tid") % SIM_TRACE_TRACKS;
    if (*type == 'M' && g_str_equal(name, "thread_name")) {
        process->names[track] = g_intern_string(sim_json_text(args, "name"));
    } else if (*type == 'C') {
        double size_bytes = cJSON_GetNumberValue(sim_json_member(args, "bytes"));
        sim_memory_curve_add(process->memory, seconds_of(event, "ts"), &size_bytes);
    } else if (*type == 'X' && sim_json_text(event, "cat") != NULL) {
        if (process->tracks[track] == NULL)
            process->tracks[track] = g_array_new(FALSE, FALSE, sizeof(SimSlice));
        SimSlice slice = read_slice(reading->picture, event);
        g_array_append_val(process->tracks[track], slice);
    }
}

static gpointer shown_as(const SimRecording *recording, guint rank)
{
    return GINT_TO_POINTER(g_array_index(recording->shown_as, gint, rank));
}

static GHashTable *read_processes(SimPicture *picture, const SimRecording *recording,
                                  const GArray *ranks, double length_s, GError **error)
{
    g_autoptr(GHashTable) processes = g_hash_table_new_full(NULL, NULL, NULL, free_process);
    for (guint i = 0; i < ranks->len; i++) {
        Process *process = g_new0(Process, 1);
        process->memory = sim_memory_curve_new(length_s, 1);
        g_hash_table_insert(processes, shown_as(recording, g_array_index(ranks, guint, i)),
                            process);
    }
    Reading reading = {picture, processes};
    return sim_trace_stream(recording->path, &(SimTraceVisitor){NULL, read_event, &reading}, error)
               ? g_steal_pointer(&processes)
               : NULL;
}

static void add_process(SimPicture *picture, cJSON *rank, Process *process)
{
    for (guint i = 0; i < SIM_TRACE_TRACKS; i++) {
        if (process->tracks[i] != NULL)
            sim_picture_add_track(picture, rank, process->names[i] ? process->names[i] : "",
                                  process->tracks[i]);
    }
    if (process->packed_memory == NULL)
        process->packed_memory = sim_memory_curve_finish(g_steal_pointer(&process->memory));
    cJSON_AddItemToObject(rank, "memory", cJSON_Duplicate(process->packed_memory, TRUE));
}

cJSON *sim_picture_recordings(const SimRecording *const sides[2], const cJSON *labels,
                              const GArray *compared, GError **error)
{
    double most_slices = 0;
    for (guint i = 0; i < compared->len; i++) {
        guint rank = g_array_index(compared, guint, i);
        most_slices = MAX(most_slices, (double)sim_recording_rank(sides[0], rank)->ops->len +
                                           sim_recording_rank(sides[1], rank)->ops->len);
    }
    g_autoptr(GArray) ranks = g_array_copy((GArray *)compared);
    thin_out(ranks, most_slices);
    double length_s = MAX(sides[0]->step_s, sides[1]->step_s);
    SimPicture *picture = sim_picture_new(length_s);
    g_autoptr(GHashTable) first = read_processes(picture, sides[0], ranks, length_s, error);
    g_autoptr(GHashTable) second =
        first != NULL ? read_processes(picture, sides[1], ranks, length_s, error) : NULL;
    for (guint i = 0; second != NULL && i < 2 * ranks->len; i++) {
        guint rank = g_array_index(ranks, guint, i / 2);
        guint side = i % 2;
        add_process(picture, add_side(picture, rank, side, labels),
                    g_hash_table_lookup(side == 0 ? first : second, shown_as(sides[side], rank)));
    }
    g_autoptr(cJSON) root = finish(picture, compared->len);
    return second != NULL ? g_steal_pointer(&root) : NULL;
}

static SimStyle style_of(const SimActivity *activity)
{
    const char *kind = activity->work < SIM_N_KERNEL_FAMILIES     ? sim_work_name(activity->work)
                       : activity->work == SIM_WORK_COMMUNICATION ? "collective"
                                                                  : "offload";
    return (SimStyle){activity->name, .kind = kind};
}

static void add_profile(SimPicture *picture, cJSON *rank, const SimProfile *profile)
{
    for (guint stream = 0; stream < profile->streams->len; stream++) {
        g_autoptr(GArray) slices = g_array_new(FALSE, FALSE, sizeof(SimSlice));
        for (guint i = 0; i < profile->activities->len; i++) {
            const SimActivity *activity = sim_profile_activity(profile, i);
            if (activity->stream != stream)
                continue;
            SimSlice slice = {{activity->start_s, activity->end_s},
                              sim_picture_add_style(picture, style_of(activity)),
                              SIM_NO_INDEX,
                              SIM_NO_INDEX};
            g_array_append_val(slices, slice);
        }
        sim_picture_add_track(picture, rank, profile->streams->pdata[stream], slices);
    }
}

static void measure(const SimProfiles *set, double *length_s, double *slices_per_pair)
{
    guint n_most = 0;
    for (guint i = 0; i < set->profiles->len; i++) {
        const SimProfile *profile = sim_profiles_at(set, i);
        n_most = MAX(n_most, profile->activities->len);
        for (guint index = 0; index < profile->activities->len; index++)
            *length_s = MAX(*length_s, sim_profile_activity(profile, index)->end_s);
    }
    *slices_per_pair += n_most;
}

static gboolean is_itself(const SimProfiles *set, guint rank)
{
    return sim_profiles_at(set, sim_profiles_stand_in(set, rank))->rank == (gint)rank;
}

cJSON *sim_picture_profiles(SimProfiles *const sides[2], const cJSON *labels, const GArray *ranks)
{
    double length_s = 0;
    double slices_per_pair = 0;
    for (guint side = 0; side < 2; side++)
        measure(sides[side], &length_s, &slices_per_pair);
    g_autoptr(GArray) shown = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < ranks->len; i++) {
        guint rank = g_array_index(ranks, guint, i);
        if (is_itself(sides[0], rank) || is_itself(sides[1], rank))
            g_array_append_val(shown, rank);
    }
    guint n_pairs = shown->len;
    thin_out(shown, slices_per_pair);

    SimPicture *picture = sim_picture_new(length_s);
    for (guint i = 0; i < 2 * shown->len; i++) {
        guint rank = g_array_index(shown, guint, i / 2);
        const SimProfiles *set = sides[i % 2];
        add_profile(picture, add_side(picture, rank, i % 2, labels),
                    sim_profiles_at(set, sim_profiles_stand_in(set, rank)));
    }
    return finish(picture, n_pairs);
}
