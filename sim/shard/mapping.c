/* As JAX's mesh_utils does, the most demanding axis chooses first, and takes whole torus axes if it
 * can: they are closed rings that no other group crosses. DCN is taken last. */
#include "shard/mapping.h"

#include <inttypes.h>

#include "core/error.h"
#include "core/integers.h"

typedef struct {
    const SimParallelism *parallel;
    SimMapping *mapping;
    gint64 left[SIM_MAX_PHYSICAL_AXES];
    gint64 wanted[SIM_MAX_NAMED_AXES];
} Mapper;

static void take(Mapper *mapper, guint axis, guint physical)
{
    g_assert(mapper->wanted[axis] > 0 && mapper->left[physical] > 0);
    gint64 factor = sim_gcd(mapper->wanted[axis], mapper->left[physical]);
    mapper->mapping->factors[axis][physical] *= factor;
    mapper->wanted[axis] /= factor;
    mapper->left[physical] /= factor;
}

static gboolean is_torus_axis(const SimNamedAxis *axis)
{
    return axis->name[1] == '\0'; /* x, y or z */
}

/* The largest set of untouched torus axes that has @size devices, or 0. */
static guint find_whole_axes(const Mapper *mapper, gint64 size)
{
    const SimMapping *mapping = mapper->mapping;
    guint best = 0;
    for (guint set = 1; set < 1U << mapping->n_physical_axes; set++) {
        gint64 product = 1;
        for (guint i = 0; i < mapping->n_physical_axes; i++) {
            const SimNamedAxis *physical = &mapping->physical_axes[i];
            if (set & (1U << i))
                product *= is_torus_axis(physical) && mapper->left[i] == physical->size
                               ? physical->size
                               : 0;
        }
        best = product == size && __builtin_popcount(set) >= __builtin_popcount(best) ? set : best;
    }
    return best;
}

static void place_by_default(Mapper *mapper, guint axis, gboolean is_row_major)
{
    guint n_physical = mapper->mapping->n_physical_axes;
    if (!is_torus_axis(&mapper->mapping->physical_axes[n_physical - 1]))
        take(mapper, axis, n_physical - 1);
    guint whole = is_row_major ? 0 : find_whole_axes(mapper, mapper->wanted[axis]);
    for (guint physical = n_physical; physical-- > 0;) {
        if (whole == 0 || (whole & (1U << physical)))
            take(mapper, axis, physical);
    }
}

static char *describe_physical_axes(const SimMapping *mapping)
{
    GString *text = g_string_new("");
    for (guint i = 0; i < mapping->n_physical_axes; i++)
        g_string_append_printf(text, "%s%s %" PRId64, i > 0 ? ", " : "",
                               mapping->physical_axes[i].name, mapping->physical_axes[i].size);
    return g_string_free(text, FALSE);
}

static gboolean place_as_asked(Mapper *mapper, guint axis, const cJSON *request, GError **error)
{
    g_assert(request != NULL);
    const SimMapping *mapping = mapper->mapping;
    gboolean is_valid = TRUE;
    for (const cJSON *name = cJSON_IsArray(request) ? request->child : request; name != NULL;
         name = cJSON_IsArray(request) ? name->next : NULL) {
        guint physical = 0;
        while (physical < mapping->n_physical_axes &&
               g_strcmp0(cJSON_GetStringValue(name), mapping->physical_axes[physical].name) != 0)
            physical++;
        is_valid &= physical < mapping->n_physical_axes;
        if (is_valid)
            take(mapper, axis, physical);
    }
    if (is_valid && mapper->wanted[axis] == 1)
        return TRUE;
    g_autofree char *key = g_strconcat("mesh_mapping.", request->string, NULL);
    g_autofree char *axes = describe_physical_axes(mapping);
    return sim_settings_refuse(mapper->parallel->settings, key, error,
                               "cannot give the axis its %" PRId64 " devices; name physical axes "
                               "that have them left, from: %s",
                               mapper->parallel->mesh.axes[axis].size, axes);
}

static gboolean place_requests(Mapper *mapper, GError **error)
{
    const SimParallelism *parallel = mapper->parallel;
    g_autoptr(cJSON) requests = sim_settings_section(parallel->settings, "mesh_mapping");
    g_autoptr(cJSON) sizes = sim_settings_section(parallel->settings, "mesh");
    for (const cJSON *request = requests->child; request != NULL; request = request->next) {
        if (sim_json_member(sizes, request->string) == NULL)
            return sim_settings_refuse(parallel->settings, "mesh_mapping", error,
                                       "%s is not an axis of the mesh; rename it", request->string);
        for (guint axis = 0; axis < parallel->mesh.n_axes && parallel->mesh.n_physical_axes > 0;
             axis++) {
            if (g_str_equal(parallel->mesh.axes[axis].name, request->string) &&
                !place_as_asked(mapper, axis, request, error))
                return FALSE;
        }
    }
    return TRUE;
}

/* By demand, and among equals the later axis first. */
static void order_axes(const SimNamedMesh *mesh, gboolean is_row_major, guint *order)
{
    for (guint n = 0; n < mesh->n_axes; n++) {
        guint place = n;
        for (; place > 0 && (is_row_major || mesh->demands[order[place - 1]] <= mesh->demands[n]);
             place--)
            order[place] = order[place - 1];
        order[place] = n;
    }
}

gboolean sim_map_mesh(const SimParallelism *parallel, SimMapping *mapping, GError **error)
{
    const SimNamedMesh *mesh = &parallel->mesh;
    const SimSetting *word = sim_settings_get(parallel->settings, "mesh_mapping");
    const char *text = word != NULL ? cJSON_GetStringValue(word->value) : "auto";
    int order = sim_find_name(text, (const char *[]){"auto", "row-major", NULL});
    gboolean is_row_major = order == 1;
    if (order < 0)
        return sim_settings_refuse(parallel->settings, "mesh_mapping", error,
                                   "give auto, row-major, or axes such as {\"data\": \"dcn\", "
                                   "\"model\": [\"x\", \"y\"]}");
    *mapping =
        (SimMapping){.n_physical_axes = 1, .physical_axes = {{"ranks", sim_named_mesh_size(mesh)}}};
    Mapper mapper = {parallel, .mapping = mapping};
    for (guint i = 0; i < mesh->n_physical_axes; mapping->n_physical_axes = ++i)
        mapping->physical_axes[i] = mesh->physical_axes[i];
    for (guint physical = 0; physical < mapping->n_physical_axes; physical++) {
        mapper.left[physical] = mapping->physical_axes[physical].size;
        for (guint axis = 0; axis < mesh->n_axes; axis++) {
            mapping->factors[axis][physical] = 1;
            mapper.wanted[axis] = mesh->axes[axis].size;
        }
    }
    if (!place_requests(&mapper, error))
        return FALSE;
    order_axes(mesh, is_row_major, mapping->order);
    for (guint i = 0; i < mesh->n_axes; i++)
        place_by_default(&mapper, mapping->order[i], is_row_major);
    return TRUE;
}

SimMesh sim_mapped_mesh(const SimNamedMesh *named, const SimMapping *mapping)
{
    gint64 strides[SIM_MAX_NAMED_AXES][SIM_MAX_PHYSICAL_AXES] = {{0}};
    gint64 stride = 1;
    for (guint physical = mapping->n_physical_axes; physical-- > 0;) {
        for (guint i = 0; i < named->n_axes; i++) {
            strides[mapping->order[i]][physical] = stride;
            stride *= mapping->factors[mapping->order[i]][physical];
        }
    }
    SimMesh mesh = {0};
    for (guint axis = 0; axis < named->n_axes; axis++) {
        for (guint physical = 0; physical < mapping->n_physical_axes; physical++)
            mesh.named[axis] |=
                sim_mesh_add_axis(&mesh, named->axes[axis].name, mapping->factors[axis][physical],
                                  strides[axis][physical]);
    }
    return mesh;
}
