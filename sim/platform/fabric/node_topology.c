#include "platform/fabric/node_topology.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/error.h"
#include "input/formats/gpu_matrix.h"

G_STATIC_ASSERT((int)SIM_MAX_MATRIX_GPUS == (int)SIM_MAX_MESH_DEVICES);

/* The NVLinks that a GPU is built with. */
static guint count_ports(const SimMachineSpec *spec)
{
    return (guint)CLAMP(round(spec->scale_up.bytes_per_s / spec->port_bytes_per_s), 1, G_MAXUINT8);
}

static gboolean check_keys(const SimPlatformRequest *request, const SimGpuMatrix *matrix,
                           gboolean is_switched, GError **error)
{
    g_autofree char *keys =
        g_strconcat("node_devices scale_up pcie_switch_devices sockets",
                    matrix->n_nics > 0 ? " nics" : "", is_switched ? "" : " domain", NULL);
    const char *key = sim_find_given_platform_key(request, keys);
    return key == NULL ||
           sim_settings_refuse(request->settings, key, error,
                               "platform.node_topology gives that too; set one of them to null");
}

static SimScaleUp classify_direct_links(const SimGpuMatrix *matrix)
{
    guint most_peers = 0;
    guint fewest_peers = matrix->n_gpus;
    for (guint gpu = 0; gpu < matrix->n_gpus; gpu++) {
        guint n_peers = 0;
        for (guint peer = 0; peer < matrix->n_gpus; peer++)
            n_peers += matrix->n_links[gpu][peer] > 0;
        most_peers = MAX(most_peers, n_peers);
        fewest_peers = MIN(fewest_peers, n_peers);
    }
    return most_peers == 0                      ? SIM_SCALE_UP_PCIE
           : most_peers == 1                    ? SIM_SCALE_UP_PAIRS
           : fewest_peers == matrix->n_gpus - 1 ? SIM_SCALE_UP_MESH
                                                : SIM_SCALE_UP_CUBE_MESH;
}

static void set_scale_up(SimMachineSpec *spec, const SimGpuMatrix *matrix,
                         const SimPlatformRequest *request, GPtrArray *notes)
{
    guint n_ports = count_ports(spec);
    guint n_links = sim_gpu_matrix_count_links(matrix, n_ports);
    gboolean is_switched = sim_gpu_matrix_is_switched(matrix, n_ports);
    spec->scale_up_kind = is_switched ? SIM_SCALE_UP_SWITCH : classify_direct_links(matrix);
    if (!is_switched)
        memcpy(spec->node.n_links, matrix->n_links, sizeof matrix->n_links);
    if (n_links > 0)
        spec->scale_up.bytes_per_s = n_links * spec->port_bytes_per_s;
    if (n_links != n_ports && matrix->n_gpus > 1)
        sim_warn(notes,
                 "%s shows %u NVLinks on a GPU, and that of %s has %u; its other figures are kept, "
                 "so check --platform and platform.device",
                 request->node_topology, n_links, request->name, n_ports);
}

static SimGpuPath path_to_nic(const SimGpuMatrix *matrix, guint gpu, guint nic)
{
    return matrix->paths[gpu][matrix->n_gpus + nic];
}

/* Where NVLink hides the way between two GPUs, a NIC that is near both shows it. */
static gboolean share_pcie_switch(const SimGpuMatrix *matrix, guint a, guint b)
{
    gboolean shares_nic = FALSE;
    for (guint nic = 0; nic < matrix->n_nics; nic++)
        shares_nic |= MAX(path_to_nic(matrix, a, nic), path_to_nic(matrix, b, nic)) <= SIM_PATH_PXB;
    return matrix->paths[a][b] == SIM_PATH_NVLINK ? shares_nic
                                                  : matrix->paths[a][b] <= SIM_PATH_PXB;
}

/* Likewise their CPUs, or a NIC that is far from only one. Each NUMA node counts as a socket. */
static gboolean share_socket(const SimGpuMatrix *matrix, guint a, guint b)
{
    gboolean are_alike = matrix->affinity[a] == matrix->affinity[b];
    for (guint nic = 0; nic < matrix->n_nics; nic++)
        are_alike &= (path_to_nic(matrix, a, nic) == SIM_PATH_SYS) ==
                     (path_to_nic(matrix, b, nic) == SIM_PATH_SYS);
    return matrix->paths[a][b] == SIM_PATH_NVLINK ? are_alike : matrix->paths[a][b] < SIM_PATH_SYS;
}

static void set_pcie_tree(SimMachineSpec *spec, const SimGpuMatrix *matrix)
{
    spec->n_sockets = sim_gpu_matrix_group(matrix, share_socket, spec->node.socket);
    sim_gpu_matrix_group(matrix, share_pcie_switch, spec->node.pcie_switch);
    guint sizes[SIM_MAX_MATRIX_GPUS] = {0};
    spec->pcie_switch_devices = 1;
    for (guint gpu = 0; gpu < matrix->n_gpus; gpu++) {
        guint size = ++sizes[spec->node.pcie_switch[gpu]];
        spec->pcie_switch_devices = MAX(spec->pcie_switch_devices, size);
    }
}

/* Of the NICs nearest to @gpu, the first with the fewest users. */
static guint choose_nic(const SimGpuMatrix *matrix, guint gpu, const guint *n_users)
{
    guint best = 0;
    for (guint nic = 1; nic < matrix->n_nics; nic++) {
        int farther = (int)path_to_nic(matrix, gpu, nic) - (int)path_to_nic(matrix, gpu, best);
        best = farther < 0 || (farther == 0 && n_users[nic] < n_users[best]) ? nic : best;
    }
    return best;
}

/* GPUs with a nearer NIC choose first. Returns the longest way that one has to go. */
static SimGpuPath choose_nics(const SimGpuMatrix *matrix, guint *nic_of_gpu)
{
    guint n_users[SIM_MAX_MATRIX_COLUMNS] = {0};
    SimGpuPath longest = SIM_PATH_PIX;
    for (SimGpuPath path = SIM_PATH_PIX; path <= SIM_PATH_SYS; path++) {
        for (guint gpu = 0; gpu < matrix->n_gpus; gpu++) {
            guint nic = choose_nic(matrix, gpu, n_users);
            if (path_to_nic(matrix, gpu, nic) == path) {
                n_users[nic_of_gpu[gpu] = nic]++;
                longest = path;
            }
        }
    }
    return longest;
}

/* NICs are numbered, as rails, in the order of their first GPUs. */
static void set_nics(SimMachineSpec *spec, const SimGpuMatrix *matrix, const char *path,
                     GPtrArray *notes)
{
    guint nic_of_gpu[SIM_MAX_MATRIX_GPUS] = {0};
    if (choose_nics(matrix, nic_of_gpu) > SIM_PATH_PXB)
        sim_warn(notes,
                 "%s: some GPUs reach their NIC through the CPU, which is not modelled and may be "
                 "slower; logs of nccl-tests from several nodes give the real rate",
                 path);
    guint8 rails[SIM_MAX_MATRIX_COLUMNS] = {0}; /* from 1 */
    guint8 n_rails = 0;
    for (guint gpu = 0; gpu < matrix->n_gpus; gpu++) {
        guint8 *rail = &rails[nic_of_gpu[gpu]];
        *rail = *rail > 0 ? *rail : ++n_rails;
        spec->node.nic[gpu] = *rail - 1;
    }
    spec->node_nics = n_rails;
    spec->node.has_real_nics = TRUE;
    if (n_rails < matrix->n_nics)
        sim_note(notes, "%s: each GPU uses its nearest NIC, which leaves %u of the %u unused", path,
                 matrix->n_nics - n_rails, matrix->n_nics);
}

static void note_assumed_nics(const SimMachineSpec *spec, const SimGpuMatrix *matrix,
                              const SimPlatformRequest *request, GPtrArray *notes)
{
    if (matrix->n_nics == 0 && request->node_nics == 0)
        sim_warn(notes,
                 "%s lists no NIC, so a node is taken to have %" PRId64
                 " like those of %s; give platform.nics and platform.node_bandwidth",
                 request->node_topology, spec->node_nics, request->name);
    else if (request->node_bytes_per_s == 0)
        sim_note(notes,
                 "%s does not show the rate of a NIC; it is as in %s, unless logs or "
                 "platform.node_bandwidth give it",
                 request->node_topology, request->name);
}

gboolean sim_apply_node_topology(SimMachineSpec *spec, const SimPlatformRequest *request,
                                 GPtrArray *notes, GError **error)
{
    SimGpuMatrix matrix;
    if (!sim_gpu_matrix_load(request->node_topology, &matrix, notes, error) ||
        !check_keys(request, &matrix, sim_gpu_matrix_is_switched(&matrix, count_ports(spec)),
                    error))
        return FALSE;
    double nic_bytes_per_s = spec->nics.bytes_per_s / (double)spec->node_nics;
    sim_resize_nodes(spec, matrix.n_gpus);
    spec->node.is_real = TRUE;
    set_scale_up(spec, &matrix, request, notes);
    set_pcie_tree(spec, &matrix);
    if (matrix.n_nics > 0)
        set_nics(spec, &matrix, request->node_topology, notes);
    spec->nics.bytes_per_s = nic_bytes_per_s * (double)spec->node_nics;
    note_assumed_nics(spec, &matrix, request, notes);
    return TRUE;
}
