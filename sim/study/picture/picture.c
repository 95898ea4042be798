#include "study/picture/picture.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

#include "plan/memory.h"

enum { N_COLUMNS = 5, N_INTERVALS = 800 };

struct SimPicture {
    double tick_s;
    cJSON *root, *styles, *units, *ranks;
    GHashTable *style_numbers, *unit_numbers;
};

SimPicture *sim_picture_new(double length_s)
{
    SimPicture *picture = g_new(SimPicture, 1);
    picture->tick_s = MAX(1e-9, pow(10, floor(log10(length_s)) - 9));
    picture->root = cJSON_CreateObject();
    cJSON_AddNumberToObject(picture->root, "length_s", length_s);
    cJSON_AddNumberToObject(picture->root, "tick_s", picture->tick_s);
    picture->styles = cJSON_AddArrayToObject(picture->root, "styles");
    picture->units = cJSON_AddArrayToObject(picture->root, "units");
    picture->ranks = cJSON_AddArrayToObject(picture->root, "ranks");
    picture->style_numbers = g_hash_table_new_full(g_str_hash, g_str_equal, cJSON_free, NULL);
    picture->unit_numbers = g_hash_table_new_full(g_str_hash, g_str_equal, cJSON_free, NULL);
    return picture;
}

/* Takes over @item. */
static guint add_once(cJSON *list, GHashTable *numbers, cJSON *item)
{
    char *key = cJSON_PrintUnformatted(item);
    gpointer number = NULL;
    if (g_hash_table_lookup_extended(numbers, key, NULL, &number)) {
        cJSON_Delete(item);
        cJSON_free(key);
        return GPOINTER_TO_UINT(number);
    }
    cJSON_AddItemToArray(list, item);
    guint n_before = g_hash_table_size(numbers);
    g_hash_table_insert(numbers, key, GUINT_TO_POINTER(n_before));
    return n_before;
}

guint sim_picture_add_style(SimPicture *picture, SimStyle style)
{
    const char *const members[][2] = {{"name", style.name},
                                      {"kind", style.kind},
                                      {"what", style.what},
                                      {"phase", style.phase},
                                      {"axis", style.axis}};
    cJSON *object = cJSON_CreateObject();
    for (guint i = 0; i < G_N_ELEMENTS(members); i++) {
        if (members[i][1] != NULL)
            cJSON_AddStringToObject(object, members[i][0], members[i][1]);
    }
    return add_once(picture->styles, picture->style_numbers, object);
}

gint sim_picture_add_unit(SimPicture *picture, const char *name)
{
    return (gint)add_once(picture->units, picture->unit_numbers, cJSON_CreateString(name));
}

cJSON *sim_picture_add_rank(SimPicture *picture, const char *name, const char *detail)
{
    cJSON *rank = cJSON_CreateObject();
    cJSON_AddItemToArray(picture->ranks, rank);
    cJSON_AddStringToObject(rank, "name", name);
    cJSON_AddStringToObject(rank, "detail", detail);
    cJSON_AddArrayToObject(rank, "tracks");
    return rank;
}

/* JavaScript's numbers are exact up to 2^53. */
static gint64 to_integer(double value)
{
    return isfinite(value) ? llround(CLAMP(value, -1e15, 1e15)) : 0;
}

static cJSON *pack(const gint64 *values, gsize n_values)
{
    g_autofree guint8 *bytes = g_malloc(10 * n_values + 1);
    gsize n_bytes = 0;
    for (gsize i = 0; i < n_values; i++) {
        guint64 rest = values[i] < 0 ? 2 * (guint64)-values[i] - 1 : 2 * (guint64)values[i];
        for (; rest >= 128; rest >>= 7)
            bytes[n_bytes++] = (guint8)(128 | (rest & 127));
        bytes[n_bytes++] = (guint8)rest;
    }
    uLongf n_deflated = compressBound(n_bytes);
    g_autofree guint8 *deflated = g_malloc(n_deflated);
    if (compress(deflated, &n_deflated, bytes, n_bytes) != Z_OK)
        g_error("out of memory");
    g_autofree char *text = g_base64_encode(deflated, n_deflated);
    return cJSON_CreateString(text);
}

/* Equal lengths must stay equal to deflate well, so they are rounded by themselves. The drift that
 * this causes goes into a gap only once it has reached a few ticks. */
cJSON *sim_picture_pack(const SimPicture *picture, const GArray *slices)
{
    enum { MAX_DRIFT_TICKS = 4 };
    gsize n_slices = slices->len;
    g_autofree gint64 *columns = g_new0(gint64, N_COLUMNS * n_slices + 1);
    gint64 end = 0;
    for (gsize i = 0; i < n_slices; i++) {
        const SimSlice *slice = &g_array_index(slices, SimSlice, i);
        gint64 gap = to_integer(slice->span.start_s / picture->tick_s) - end;
        gint64 row[N_COLUMNS] = {
            ABS(gap) <= MAX_DRIFT_TICKS ? 0 : gap,
            to_integer((slice->span.end_s - slice->span.start_s) / picture->tick_s), slice->style,
            slice->unit, slice->microbatch};
        end += row[0] + row[1];
        for (gsize column = 0; column < N_COLUMNS; column++)
            columns[column * n_slices + i] = row[column];
    }
    return pack(columns, N_COLUMNS * n_slices);
}

void sim_picture_add_track(const SimPicture *picture, cJSON *rank, const char *name,
                           const GArray *slices)
{
    if (slices->len == 0)
        return;
    cJSON *track = cJSON_CreateObject();
    cJSON_AddItemToArray(cJSON_GetObjectItem(rank, "tracks"), track);
    cJSON_AddStringToObject(track, "name", name);
    cJSON_AddItemToObject(track, "packed", sim_picture_pack(picture, slices));
}

cJSON *sim_picture_finish(SimPicture *picture)
{
    cJSON *root = picture->root;
    g_hash_table_unref(picture->style_numbers);
    g_hash_table_unref(picture->unit_numbers);
    g_free(picture);
    return root;
}

struct SimMemoryCurve {
    double length_s;
    guint n_kinds, n_started; /* intervals */
    double latest[SIM_N_MEMORY_KINDS];
    double fullest[N_INTERVALS][SIM_N_MEMORY_KINDS];
};

SimMemoryCurve *sim_memory_curve_new(double length_s, guint n_kinds)
{
    SimMemoryCurve *curve = g_new0(SimMemoryCurve, 1);
    curve->length_s = length_s;
    curve->n_kinds = MIN(n_kinds, SIM_N_MEMORY_KINDS);
    return curve;
}

static void start_intervals(SimMemoryCurve *curve, guint n_intervals)
{
    for (; curve->n_started < n_intervals; curve->n_started++)
        memcpy(curve->fullest[curve->n_started], curve->latest, sizeof curve->latest);
}

void sim_memory_curve_add(SimMemoryCurve *curve, double time_s, const double *kind_bytes)
{
    gint64 interval = to_integer(floor(time_s / curve->length_s * N_INTERVALS));
    start_intervals(curve, (guint)CLAMP(interval, 0, N_INTERVALS - 1) + 1);
    memcpy(curve->latest, kind_bytes, curve->n_kinds * sizeof *kind_bytes);
    double *fullest = curve->fullest[curve->n_started - 1];
    if (sim_memory_total_bytes(curve->latest) > sim_memory_total_bytes(fullest))
        memcpy(fullest, curve->latest, sizeof curve->latest);
}

cJSON *sim_memory_curve_finish(SimMemoryCurve *curve)
{
    start_intervals(curve, N_INTERVALS);
    double unit_bytes = 1;
    for (guint i = 0; i < N_INTERVALS; i++)
        unit_bytes = MAX(unit_bytes, floor(1e-5 * sim_memory_total_bytes(curve->fullest[i])));
    gint64 columns[SIM_N_MEMORY_KINDS * N_INTERVALS] = {0};
    for (guint i = 0; i < curve->n_kinds * N_INTERVALS; i++)
        columns[i] = to_integer(curve->fullest[i % N_INTERVALS][i / N_INTERVALS] / unit_bytes);

    cJSON *object = cJSON_CreateObject();
    cJSON_AddNumberToObject(object, "unit_bytes", unit_bytes);
    cJSON_AddNumberToObject(object, "intervals", N_INTERVALS);
    cJSON_AddItemToObject(object, "packed", pack(columns, (gsize)curve->n_kinds * N_INTERVALS));
    g_free(curve);
    return object;
}
