#include "input/formats/gpu_matrix.h"

#include <string.h>

#include "core/error.h"
#include "core/io/file.h"
#include "core/sets.h"
#include "input/formats/nccl_log.h"

enum { MOST_PORTS = 18 }; /* of any GPU so far */

/* The underline of the header, whose escape character is often lost or spelt out in a paste. */
#define ESCAPE "(?:\\x1b|\\^\\[|\\\\(?:e|033|x1b|u001b)|\\x{241b}|\\x{fffd})?\\[[0-9;]*m"

/* "GPU0" and then a column, where a row would have a cell. */
static const char header_pattern[] =
    "GPU0(?:[\\h|]|" ESCAPE
    ")++(?:GPU1\\b|NIC\\d|CPU\\h+Affinity|[a-z]\\w*\\d\\h.*CPU\\h+Affinity)";

typedef struct {
    GRegex *gap;
    char *rest; /* of the text */
    guint line; /* the last that was taken */
    gboolean has_affinity;
    GPtrArray *affinities; /* the distinct ones */
} Reading;

/* Where "GPU0" stands in the first header, or NULL. */
static char *find_header(const char *text)
{
    const char *first = strstr(text, "GPU0");
    if (first == NULL)
        return NULL;
    g_autoptr(GRegex) header = g_regex_new(header_pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0;
    return g_regex_match(header, first, 0, &match) && g_match_info_fetch_pos(match, 0, &start, NULL)
               ? (char *)first + start
               : NULL;
}

gboolean sim_has_gpu_matrix(const char *text)
{
    return find_header(text) != NULL;
}

/* The words of the next line, from @first on: a launcher or a quotation may have put others before
 * it. Lines without it are skipped if they have no letters. NULL if there is no such line. */
static GStrv take_words(Reading *reading, const char *first)
{
    while (reading->rest != NULL) {
        const char *line = strsep(&reading->rest, "\n");
        const char *start = strstr(line, first);
        reading->line++;
        if (start == NULL && strpbrk(line, G_CSET_A_2_Z) == NULL)
            continue;
        g_autofree char *spaced =
            start != NULL ? g_regex_replace_literal(reading->gap, start, -1, 0, " ", 0, NULL)
                          : NULL;
        return spaced != NULL ? g_strsplit(g_strchomp(spaced), " ", SIM_MAX_MATRIX_COLUMNS + 2)
                              : NULL;
    }
    return NULL;
}

/* header = GPUs NICs ["CPU Affinity" ...] */
static gboolean read_header(Reading *reading, SimGpuMatrix *matrix, GError **error)
{
    g_auto(GStrv) words = take_words(reading, "GPU0");
    for (char **word = words; word != NULL && *word != NULL && !reading->has_affinity; word++) {
        g_autofree char *next_gpu = g_strdup_printf("GPU%u", matrix->n_gpus);
        if (g_str_equal(*word, "CPU"))
            reading->has_affinity = TRUE;
        else if (g_str_equal(*word, next_gpu) && matrix->n_nics == 0)
            matrix->n_gpus++;
        else if (g_str_has_prefix(*word, "GPU"))
            return sim_refuse(error, "%.20s is out of order; keep the lines as nvidia-smi has them",
                              *word);
        else
            matrix->n_nics++;
    }
    return (matrix->n_gpus > 0 && matrix->n_gpus <= SIM_MAX_MATRIX_GPUS &&
            matrix->n_gpus + matrix->n_nics <= SIM_MAX_MATRIX_COLUMNS) ||
           sim_refuse(error,
                      "is over the limit of %d GPUs or %d columns; describe the node with "
                      "platform.node_devices and platform.nics",
                      SIM_MAX_MATRIX_GPUS, SIM_MAX_MATRIX_COLUMNS);
}

/* Old drivers print SOC for SYS. */
static gboolean read_cell(const char *word, SimGpuMatrix *matrix, guint gpu, guint column)
{
    static const char *const names[] = {"X", "", "PIX", "PXB", "PHB", "NODE", "SYS", "SOC", NULL};
    guint64 n_links = 0;
    int path = sim_find_name(word, names);
    if (column < matrix->n_gpus && g_str_has_prefix(word, "NV") &&
        g_ascii_string_to_unsigned(word + 2, 10, 1, G_MAXUINT8, &n_links, NULL)) {
        path = SIM_PATH_NVLINK;
        matrix->n_links[gpu][column] = (guint8)n_links;
    }
    matrix->paths[gpu][column] = (guint8)MIN(path, SIM_PATH_SYS);
    return path >= 0 && (path == SIM_PATH_SELF) == (gpu == column);
}

static guint8 number_affinity(Reading *reading, const char *cpus)
{
    guint number = reading->affinities->len;
    if (!g_ptr_array_find_with_equal_func(reading->affinities, cpus, g_str_equal, &number))
        g_ptr_array_add(reading->affinities, g_strdup(cpus));
    return (guint8)number;
}

/* row = name cells [CPUs ...] */
static gboolean read_row(Reading *reading, SimGpuMatrix *matrix, guint gpu, GError **error)
{
    g_autofree char *name = g_strdup_printf("GPU%u", gpu);
    g_auto(GStrv) words = take_words(reading, name);
    guint n_columns = matrix->n_gpus + matrix->n_nics;
    if (words == NULL || !g_str_equal(words[0], name) || g_strv_length(words) <= n_columns)
        return sim_refuse(error,
                          "the row of %s is missing, or has under %u cells; save the whole matrix "
                          "with its lines unbroken, as nvidia-smi topo -m > topo.txt does",
                          name, n_columns);
    for (guint column = 0; column < n_columns; column++) {
        if (!read_cell(words[1 + column], matrix, gpu, column))
            return sim_refuse(error,
                              "\"%.20s\" is not valid in column %u of %s; give the output of "
                              "nvidia-smi topo -m, with X on the diagonal and NV#, PIX, PXB, PHB, "
                              "NODE or SYS elsewhere",
                              words[1 + column], column + 1, name);
        if (column < gpu && (matrix->paths[gpu][column] != matrix->paths[column][gpu] ||
                             matrix->n_links[gpu][column] != matrix->n_links[column][gpu]))
            return sim_refuse(error, "%s and GPU%u differ on what joins them; correct one", name,
                              column);
    }
    if (reading->has_affinity && words[1 + n_columns] != NULL)
        matrix->affinity[gpu] = number_affinity(reading, words[1 + n_columns]);
    return TRUE;
}

gboolean sim_gpu_matrix_load(const char *path, SimGpuMatrix *matrix, GPtrArray *notes,
                             GError **error)
{
    g_autoptr(GString) text = sim_file_load(path, SIM_MAX_LOG_MIB, error); /* it may be in one */
    if (text == NULL)
        return FALSE;
    char *header = find_header(text->str);
    if (header == NULL)
        return sim_refuse(
            error, "%s: has no header such as GPU0 GPU1; give the output of nvidia-smi topo -m",
            path);
    g_autoptr(GRegex) gap = g_regex_new("(?:[\\h|]|" ESCAPE ")++", 0, 0, NULL);
    g_autoptr(GPtrArray) affinities = g_ptr_array_new_with_free_func(g_free);
    Reading reading = {gap, header, sim_line_of(text->str, header) - 1, FALSE, affinities};
    *matrix = (SimGpuMatrix){0};
    gboolean is_read = read_header(&reading, matrix, error);
    for (guint gpu = 0; is_read && gpu < matrix->n_gpus; gpu++)
        is_read = read_row(&reading, matrix, gpu, error);
    matrix->n_affinities = affinities->len;
    if (!is_read)
        g_prefix_error(error, "%s:%u: ", path, reading.line);
    else if (reading.rest != NULL && sim_has_gpu_matrix(reading.rest))
        sim_warn(notes, "%s: has several matrices, and every node is taken to be like the first",
                 path);
    return is_read;
}

gboolean sim_gpu_matrix_is_switched(const SimGpuMatrix *matrix, guint n_ports)
{
    guint n = matrix->n_gpus;
    guint n_links = matrix->n_links[0][1];
    for (guint pair = 0; pair < n * n; pair++) {
        if (pair / n != pair % n && matrix->n_links[pair / n][pair % n] != n_links)
            return FALSE;
    }
    return n_links > 0 && (n_links >= n_ports || n_links * (n - 1) > MAX(n_ports, MOST_PORTS));
}

guint sim_gpu_matrix_count_links(const SimGpuMatrix *matrix, guint n_ports)
{
    if (sim_gpu_matrix_is_switched(matrix, n_ports))
        return matrix->n_links[0][1];
    guint most = 0;
    for (guint gpu = 0; gpu < matrix->n_gpus; gpu++) {
        guint sum = 0;
        for (guint peer = 0; peer < matrix->n_gpus; peer++)
            sum += matrix->n_links[gpu][peer];
        most = MAX(most, sum);
    }
    return most;
}

guint sim_gpu_matrix_group(const SimGpuMatrix *matrix,
                           gboolean (*are_joined)(const SimGpuMatrix *matrix, guint a, guint b),
                           guint8 *group_of_gpu)
{
    guint sets[SIM_MAX_MATRIX_GPUS];
    for (guint a = 0; a < matrix->n_gpus; a++) {
        sets[a] = a;
        for (guint b = 0; b < a; b++) {
            if (are_joined(matrix, a, b))
                sim_join_sets(sets, a, b);
        }
    }
    guint n_groups = 0;
    for (guint gpu = 0; gpu < matrix->n_gpus; gpu++) {
        guint first = sim_find_set(sets, gpu);
        group_of_gpu[gpu] = first == gpu ? (guint8)n_groups++ : group_of_gpu[first];
    }
    return n_groups;
}
