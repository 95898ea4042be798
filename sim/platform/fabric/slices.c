#include "platform/fabric/slices.h"

#include <inttypes.h>

#include "core/error.h"
#include "core/integers.h"

static guint count_chips(const SimSlices *slices)
{
    return slices->lengths[0] * slices->lengths[1] * slices->lengths[2];
}

static gboolean parse_topology(const SimMachineSpec *spec, const SimPlatformRequest *request,
                               SimSlices *slices, GError **error)
{
    g_auto(GStrv) parts = g_strsplit_set(request->topology, "xX", -1);
    gboolean is_valid = g_strv_length(parts) == spec->torus_axes;
    guint64 longest = (guint64)(spec->wrap_length > 0 ? spec->wrap_length : spec->pod_chips);
    guint64 n_chips = 1;
    for (guint axis = 0; is_valid && parts[axis] != NULL; axis++) {
        guint64 length = 0;
        is_valid =
            g_ascii_string_to_unsigned(g_strstrip(parts[axis]), 10, 1, longest, &length, NULL);
        slices->lengths[axis] = (guint)length;
        n_chips *= length;
    }
    if (is_valid && n_chips <= (guint64)spec->pod_chips)
        return TRUE;
    return sim_settings_refuse(request->settings, "platform.topology", error,
                               "\"%s\" is not a slice of %s; give %" PRId64
                               " lengths such as %s, each at most %" PRIu64
                               ", with at most %" PRId64 " chips in all",
                               request->topology, request->name, spec->torus_axes,
                               spec->torus_axes == 3 ? "4x4x8" : "8x16", longest, spec->pod_chips);
}

/* Whole cubes, stacked as compactly as their number allows. */
static void stack_cubes(guint side, guint n_cubes, SimSlices *slices)
{
    for (guint x = 1, shortest = G_MAXUINT; x * x * x <= n_cubes; x++) {
        for (guint y = x; n_cubes % x == 0 && x * y * y <= n_cubes; y++) {
            guint z = n_cubes / (x * y);
            if (x * y * z == n_cubes && x + y + z < shortest) {
                shortest = x + y + z;
                slices->lengths[0] = side * x;
                slices->lengths[1] = side * y;
                slices->lengths[2] = side * z;
            }
        }
    }
}

/* The smallest usual shape that holds @n_chips. Below a cube, the axes double in turn. */
static void choose_usual_shape(const SimMachineSpec *spec, guint n_chips, SimSlices *slices)
{
    guint side = (guint)spec->wrap_multiple;
    if (spec->torus_axes == 3 && side > 0 && n_chips >= side * side * side) {
        stack_cubes(side, (guint)sim_divide_up(n_chips, (gint64)side * side * side), slices);
        return;
    }
    for (guint turn = 0; count_chips(slices) < n_chips; turn++)
        slices->lengths[spec->torus_axes - 1 - turn % spec->torus_axes] *= 2;
}

static void choose_wrapping(const SimMachineSpec *spec, SimSlices *slices)
{
    gboolean is_whole_cubes = spec->wrap_multiple > 0;
    for (guint axis = 0; is_whole_cubes && axis < spec->torus_axes; axis++)
        is_whole_cubes = slices->lengths[axis] % spec->wrap_multiple == 0;
    for (guint axis = 0; axis < spec->torus_axes; axis++)
        slices->wraps[axis] = slices->lengths[axis] > 2 &&
                              (is_whole_cubes || slices->lengths[axis] == spec->wrap_length);
}

/* Google twists k x k x 2k and k x 2k x 2k (Jouppi et al., 2023). */
static gboolean twist(const SimPlatformRequest *request, SimSlices *slices, GError **error)
{
    const guint *lengths = slices->lengths;
    guint side = MIN(lengths[0], MIN(lengths[1], lengths[2]));
    slices->is_twisted = slices->n_chips > side * side * side;
    for (guint axis = 0; axis < SIM_TORUS_AXES; axis++)
        slices->is_twisted &=
            slices->wraps[axis] && (lengths[axis] == side || lengths[axis] == 2 * side);
    return slices->is_twisted ||
           sim_settings_refuse(
               request->settings, "platform.twisted", error,
               "a slice of %ux%ux%u chips cannot be twisted; give platform.topology three wrapped "
               "axes of k and 2k, such as 4x4x8 or 4x8x8",
               lengths[0], lengths[1], lengths[2]);
}

static gboolean count_slices(const SimPlatformRequest *request, guint n_devices, guint capacity,
                             SimSlices *slices, GError **error)
{
    guint fewest = (guint)sim_divide_up(n_devices, capacity);
    guint n_sites = (guint)MAX(request->network.n_sites, 1);
    while (n_devices % fewest != 0 || (fewest % n_sites != 0 && n_devices % n_sites == 0))
        fewest++;
    slices->n_slices = request->slices > 0 ? (guint)request->slices : fewest;
    slices->n_ranks = n_devices / slices->n_slices;
    if (n_devices % slices->n_slices == 0 && slices->n_ranks <= capacity &&
        slices->n_slices <= 1024)
        return TRUE;
    if (fewest > 1024)
        return sim_settings_refuse(
            request->settings, "platform.slices", error,
            "%u devices would take over 1,024 equal slices of at most %u; change their number",
            n_devices, capacity);
    guint nearest = CLAMP(slices->n_slices, fewest, MIN(n_devices, 1024));
    while (n_devices % nearest != 0)
        nearest--;
    return sim_settings_refuse(request->settings, "platform.slices", error,
                               "%u devices do not make %u equal slices of at most %u; use %u",
                               n_devices, slices->n_slices, capacity, nearest);
}

gboolean sim_choose_slices(const SimMachineSpec *spec, const SimPlatformRequest *request,
                           guint n_devices, SimSlices *slices, GPtrArray *notes, GError **error)
{
    *slices = (SimSlices){.lengths = {1, 1, 1}};
    if (request->topology != NULL && !parse_topology(spec, request, slices, error))
        return FALSE;
    guint chip_devices = (guint)spec->chip_devices;
    guint most_chips = request->topology != NULL ? count_chips(slices) : (guint)spec->pod_chips;
    if (!count_slices(request, n_devices, most_chips * chip_devices, slices, error))
        return FALSE;

    if (request->topology == NULL)
        choose_usual_shape(spec, (guint)sim_divide_up(slices->n_ranks, chip_devices), slices);
    slices->n_chips = count_chips(slices);
    choose_wrapping(spec, slices);
    if (request->is_twisted && !twist(request, slices, error))
        return FALSE;

    if (request->slices == 0 && slices->n_slices > MAX(request->network.n_sites, 1))
        sim_note(notes, "a slice holds at most %u devices, so the job takes %u, joined by DCN",
                 most_chips * chip_devices, slices->n_slices);
    if (slices->n_ranks < slices->n_chips * chip_devices)
        sim_note(notes, "the job uses %u of the %u devices in a slice", slices->n_ranks,
                 slices->n_chips * chip_devices);
    return TRUE;
}

char *sim_describe_slices(const SimMachineSpec *spec, const SimSlices *slices)
{
    GString *text = g_string_new("");
    g_string_printf(text, "%u slice%s of ", slices->n_slices, slices->n_slices > 1 ? "s" : "");
    guint n_wrapped = 0;
    for (guint axis = 0; axis < spec->torus_axes; axis++) {
        g_string_append_printf(text, "%s%u", axis > 0 ? "x" : "", slices->lengths[axis]);
        n_wrapped += slices->wraps[axis];
    }
    g_string_append_printf(text, " chips, %s, links of %s",
                           slices->is_twisted              ? "twisted"
                           : n_wrapped == 0                ? "no wraparound"
                           : n_wrapped == spec->torus_axes ? "wrapped"
                                                           : "partly wrapped",
                           sim_format(spec->torus.bytes_per_s, SIM_UNIT_BYTES_PER_S).text);
    if (slices->n_slices > 1)
        g_string_append_printf(
            text, ", DCN at %s Gb/s a device",
            sim_format(spec->nics.bytes_per_s * 8e-9 / (double)spec->node_devices, SIM_UNIT_NONE)
                .text);
    return g_string_free(text, FALSE);
}
