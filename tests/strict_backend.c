/* A back end for tests of the driver in the types that only GPUs have. It computes nothing: it
 * checks that every operand of every launch is aligned, of a type that the kernel takes, and
 * inside memory that was allocated on the device, and that every copy has an end on each side.
 * One rank only. */
#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "replay/clock.h"
#include "replay/operands.h"

typedef struct {
    char *start;
    int64_t size_bytes;
    gboolean is_on_host;
} Allocation;

const bool sim_backend_runs_on_host = false;

static GArray *allocations;
static double *event_times_s;

SimBackendDevice sim_backend_open(const SimBackendSetup *setup)
{
    allocations = g_array_new(FALSE, FALSE, sizeof(Allocation));
    event_times_s = g_new0(double, setup->n_events);
    return (SimBackendDevice){"strict", G_MAXINT64 / 2,       G_MAXINT64 / 2, 1,
                              1,        (1U << SIM_MXFP8) - 1};
}

static void *allocate_on(gboolean is_on_host, int64_t size_bytes)
{
    Allocation allocation = {aligned_alloc(256, (size_t)(size_bytes + 256) / 256 * 256), size_bytes,
                             is_on_host};
    g_array_append_val(allocations, allocation);
    return allocation.start;
}

void *sim_backend_allocate(int64_t size_bytes)
{
    return allocate_on(FALSE, size_bytes);
}

void *sim_backend_allocate_host(int64_t size_bytes)
{
    return allocate_on(TRUE, size_bytes);
}

void sim_backend_copy_now(void *to, const void *from, int64_t size_bytes)
{
    memcpy(to, from, (size_t)size_bytes);
}

static gboolean lies_on(gboolean is_on_host, const void *data, int64_t size_bytes)
{
    for (guint i = 0; i < allocations->len; i++) {
        const Allocation *allocation = &g_array_index(allocations, Allocation, i);
        int64_t offset = (int64_t)((uintptr_t)data - (uintptr_t)allocation->start);
        if (offset >= 0 && offset % 256 == 0 && offset + size_bytes <= allocation->size_bytes)
            return allocation->is_on_host == is_on_host;
    }
    return FALSE;
}

void sim_backend_copy(unsigned stream G_GNUC_UNUSED, void *to, const void *from, int64_t size_bytes)
{
    gboolean goes_out = lies_on(TRUE, to, size_bytes);
    if (!lies_on(goes_out, to, size_bytes) || !lies_on(!goes_out, from, size_bytes))
        sim_backend_fail(SIM_BACKEND_FAILED, "a copy has a bad end");
    sim_backend_copy_now(to, from, size_bytes);
}

void sim_backend_call_on_host(unsigned stream G_GNUC_UNUSED, void (*function)(void *), void *data)
{
    function(data);
}

static void check_operand(const SimKernel *kernel, SimArray array, const SimOperandRole *role)
{
    gboolean is_inside = lies_on(FALSE, array.data, role->elements * sim_dtype_bytes(array.dtype));
    if (!is_inside || array.dtype == SIM_TF32 || (role->is_fixed && array.dtype != role->dtype))
        sim_backend_fail(SIM_BACKEND_FAILED, "%s has a bad operand",
                         sim_kernel_describe(kernel).text);
}

void *sim_backend_prepare(const SimLaunch *launch G_GNUC_UNUSED)
{
    return NULL;
}

void sim_backend_launch(const SimLaunch *launch)
{
    SimOperandRoles roles = sim_kernel_roles(&launch->kernel);
    for (guint i = 0; i < roles.n_inputs; i++)
        check_operand(&launch->kernel, launch->inputs[i], &roles.inputs[i]);
    for (guint i = 0; i < roles.n_outputs; i++)
        check_operand(&launch->kernel, launch->outputs[i], &roles.outputs[i]);
}

void sim_backend_record(unsigned stream G_GNUC_UNUSED, unsigned event)
{
    event_times_s[event] = sim_clock_s();
}

void sim_backend_wait(unsigned stream G_GNUC_UNUSED, unsigned event)
{
    g_assert(event_times_s[event] > 0);
}

void sim_backend_synchronize(unsigned event)
{
    sim_backend_wait(0, event);
}

double sim_backend_elapsed_s(unsigned from_event, unsigned to_event)
{
    return event_times_s[to_event] - event_times_s[from_event];
}

void *sim_backend_connect(const SimGroupSetup *setup G_GNUC_UNUSED)
{
    sim_backend_fail(SIM_BACKEND_FAILED, "the strict back end has one rank only");
}

void sim_backend_disconnect_all(void) {}

void sim_backend_collective(unsigned stream G_GNUC_UNUSED, SimCollective collective G_GNUC_UNUSED,
                            const SimPayload *payload G_GNUC_UNUSED)
{
    g_assert_not_reached();
}

void sim_backend_transfer(unsigned stream G_GNUC_UNUSED, const SimPayload *payloads G_GNUC_UNUSED,
                          unsigned n_payloads G_GNUC_UNUSED)
{
    g_assert_not_reached();
}
