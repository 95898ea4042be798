#include "shard/device_map/accelerate.h"

static gboolean has_submodules(const SimModule *module, gint64 min_bytes)
{
    for (guint i = 0; i < module->children->len; i++) {
        const SimModule *child = sim_module_child(module, i);
        if (child->role == SIM_MODULE && child->size_bytes >= min_bytes)
            return TRUE;
    }
    return FALSE;
}

static gboolean can_split(const SimModule *module)
{
    return module->no_split_class == NULL && has_submodules(module, 0);
}

typedef struct {
    GHashTable *classes;
    gint64 first_block_bytes; /* the largest among the first instance of each no-split class */
    gint64 largest_bytes;     /* of any such instance or leaf */
    gint64 leaf_bytes, n_leaves;
} ModuleSizes;

static void gather_sizes(const SimModule *module, ModuleSizes *sizes)
{
    gboolean is_leaf =
        module->role == SIM_MODULE && module->size_bytes > 0 && !has_submodules(module, 1);
    if (module->no_split_class != NULL &&
        g_hash_table_add(sizes->classes, (gpointer)module->no_split_class))
        sizes->first_block_bytes = MAX(sizes->first_block_bytes, module->size_bytes);
    if (module->no_split_class != NULL || is_leaf)
        sizes->largest_bytes = MAX(sizes->largest_bytes, module->size_bytes);
    sizes->leaf_bytes += is_leaf ? module->size_bytes : 0;
    sizes->n_leaves += is_leaf;
    for (guint i = 0; i < module->children->len; i++)
        gather_sizes(sim_module_child(module, i), sizes);
}

/* What a GPU gets beyond its even share, since modules do not divide evenly. */
static gint64 slack_bytes(const SimModule *root, SimBalancer balancer)
{
    g_autoptr(GHashTable) classes = g_hash_table_new(g_str_hash, g_str_equal);
    ModuleSizes sizes = {.classes = classes};
    gather_sizes(root, &sizes);
    gint64 typical_bytes = MAX(sizes.first_block_bytes, sizes.leaf_bytes / MAX(sizes.n_leaves, 1));
    return (balancer == SIM_BALANCER_ACCELERATE ? typical_bytes : sizes.largest_bytes) * 5 / 4;
}

void sim_balance_budgets(const SimModuleTree *tree, SimBalancer balancer, gboolean spares_gpu_0,
                         SimBudgets *budgets)
{
    gint gpus[SIM_MAX_MAPPED_GPUS];
    gint n_gpus = 0;
    for (gint gpu = 0; gpu < SIM_MAX_MAPPED_GPUS; gpu++) {
        if (budgets->bytes[gpu] > 0)
            gpus[n_gpus++] = gpu;
    }
    if (n_gpus < 2)
        return;

    gint64 share_bytes = tree->root->size_bytes / (spares_gpu_0 ? n_gpus - 1 : n_gpus) +
                         slack_bytes(tree->root, balancer);
    gint64 left_bytes = tree->root->size_bytes;
    for (gint i = 0; i < n_gpus; i++) {
        gint64 *budget = &budgets->bytes[gpus[i]];
        if (i + 1 < n_gpus && !(spares_gpu_0 && gpus[i] == 0))
            *budget = MIN(*budget, share_bytes);
        left_bytes -= i > 0 ? MIN(*budget, left_bytes) : 0;
    }
    if (spares_gpu_0)
        budgets->bytes[0] = MIN(budgets->bytes[0], left_bytes);
}

typedef struct {
    const SimBudgets *budgets;
    gint *locations;
    GPtrArray *waiting;  /* SimModule, with the next one last */
    gint64 *layer_bytes; /* by module: the largest part of it that cannot be split */
    gint location, first_location;
    gint64 used_bytes;
} Allocator;

static gint next_location(const SimBudgets *budgets, gint location)
{
    do
        location++;
    while (location < SIM_ON_DISK && budgets->bytes[location] == SIM_NO_BUDGET);
    return location;
}

static gint64 *measure_layers(const SimModuleTree *tree)
{
    gint64 *layer_bytes = g_new0(gint64, tree->modules->len);
    for (guint i = tree->modules->len; i-- > 1;) {
        const SimModule *module = tree->modules->pdata[i];
        if (module->role == SIM_MODULE && !can_split(module))
            layer_bytes[i] = module->size_bytes;
        layer_bytes[module->parent->index] =
            MAX(layer_bytes[module->parent->index], layer_bytes[i]);
    }
    return layer_bytes;
}

/* The first GPU and the CPU keep room for the largest layer still waiting, which they may have to
 * bring in from further away. */
static gint64 room_bytes(const Allocator *allocator)
{
    if (allocator->location == SIM_ON_DISK)
        return G_MAXINT64;
    gint64 reserve_bytes = 0;
    gboolean reserves =
        allocator->location == allocator->first_location || allocator->location == SIM_ON_CPU;
    for (guint i = 0; reserves && i < allocator->waiting->len; i++)
        reserve_bytes =
            MAX(reserve_bytes,
                allocator->layer_bytes[((const SimModule *)allocator->waiting->pdata[i])->index]);
    return allocator->budgets->bytes[allocator->location] - reserve_bytes - allocator->used_bytes;
}

/* The place in the queue of a module that shares a tensor with @module, or -1. */
static gint find_tied(const Allocator *allocator, const SimModule *module)
{
    g_autoptr(GPtrArray) tensors = sim_module_list_tensors(module);
    for (guint t = 0; t < tensors->len; t++) {
        const SimModule *tied = ((const SimModule *)tensors->pdata[t])->tied;
        for (guint i = 0; tied != NULL && i < allocator->waiting->len; i++) {
            if (sim_module_contains(allocator->waiting->pdata[i], tied))
                return (gint)i;
        }
    }
    return -1;
}

/* Puts the parts of @module into the queue at @place. Its own buffers are not counted. */
static void split(Allocator *allocator, const SimModule *module, guint place)
{
    for (guint i = 0; i < module->children->len; i++) {
        const SimModule *child = sim_module_child(module, i);
        if (child->role < SIM_MODULE_BUFFER)
            g_ptr_array_insert(allocator->waiting, (gint)place, (gpointer)child);
        else
            allocator->locations[child->index] = allocator->location;
    }
}

static void place_module(Allocator *allocator, const SimModule *module)
{
    allocator->locations[module->index] = allocator->location;
    allocator->used_bytes += module->size_bytes;
}

static void place_next(Allocator *allocator)
{
    GPtrArray *waiting = allocator->waiting;
    const SimModule *module = g_ptr_array_steal_index(waiting, waiting->len - 1);
    gint place = find_tied(allocator, module);
    const SimModule *tied = place >= 0 ? waiting->pdata[place] : NULL;
    gint64 room = room_bytes(allocator);

    if (module->size_bytes + (tied != NULL ? tied->size_bytes : 0) <= room) {
        place_module(allocator, module);
        if (tied != NULL)
            place_module(allocator, g_ptr_array_steal_index(waiting, (guint)place));
    } else if (tied != NULL && module->size_bytes <= room && can_split(tied)) {
        split(allocator, g_ptr_array_steal_index(waiting, (guint)place), (guint)place);
        g_ptr_array_add(waiting, (gpointer)module);
    } else if (module->size_bytes >= room && can_split(module)) {
        split(allocator, module, waiting->len);
    } else {
        allocator->location = next_location(allocator->budgets, allocator->location);
        allocator->used_bytes = 0;
        g_ptr_array_add(waiting, (gpointer)module);
    }
}

void sim_fill_devices(const SimModuleTree *tree, const SimBudgets *budgets, gint *locations)
{
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    g_autofree gint64 *layer_bytes = measure_layers(tree);
    gint first = next_location(budgets, SIM_NO_LOCATION);
    Allocator allocator = {budgets, .waiting = waiting, layer_bytes, first, first, 0};
    allocator.locations = locations;
    split(&allocator, tree->root, 0);
    while (waiting->len > 0)
        place_next(&allocator);
}

static gint compare_sizes(gconstpointer first, gconstpointer second)
{
    const SimModule *a = *(SimModule *const *)first;
    const SimModule *b = *(SimModule *const *)second;
    return (a->size_bytes < b->size_bytes) - (a->size_bytes > b->size_bytes);
}

static gint compare_budgets(gconstpointer first, gconstpointer second, gpointer budgets)
{
    gint64 a = ((const SimBudgets *)budgets)->bytes[*(const gint *)first];
    gint64 b = ((const SimBudgets *)budgets)->bytes[*(const gint *)second];
    return (a < b) - (a > b);
}

/* Largest first, to the GPUs in the order 0, 1, 1, 0, 0, ... of their budgets. What does not fit
 * the GPU whose turn it is goes to the CPU, and the turn stays. */
void sim_assign_components(const SimModuleTree *tree, const SimBudgets *budgets, gint *locations)
{
    SimBudgets left = *budgets;
    g_autoptr(GArray) gpus = g_array_new(FALSE, FALSE, sizeof(gint));
    for (gint gpu = next_location(budgets, SIM_NO_LOCATION); gpu < SIM_ON_CPU;
         gpu = next_location(budgets, gpu))
        g_array_append_val(gpus, gpu);
    g_array_sort_with_data(gpus, compare_budgets, &left);
    g_autoptr(GPtrArray) components = g_ptr_array_copy(tree->root->children, NULL, NULL);
    g_ptr_array_sort(components, compare_sizes);

    guint turn = 0;
    for (guint i = 0; i < components->len; i++) {
        const SimModule *component = components->pdata[i];
        gint gpu = g_array_index(gpus, gint, MIN(turn, 2 * gpus->len - 1 - turn));
        gboolean fits = component->size_bytes <= left.bytes[gpu];
        locations[component->index] = fits ? gpu : SIM_ON_CPU;
        left.bytes[gpu] -= fits ? component->size_bytes : 0;
        turn = (turn + (fits ? 1 : 0)) % (2 * gpus->len);
    }
}
