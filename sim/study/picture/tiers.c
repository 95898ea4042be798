#include "study/picture/tiers.h"

#include "study/result/result.h"

typedef struct {
    const char *kind, *title;
    gboolean joins_domains;
} Tier;

/* The names are those of generated machines, which `platform` also writes into files. */
static const Tier tiers[] = {
    {"cpu", "host CPUs", FALSE},
    {"nvme", "NVMe drives", FALSE},
    {"memory", "host memory", FALSE},
    {"pcie", "PCIe links", FALSE},
    {"pcie_switch", "PCIe switches", FALSE},
    {"socket", "links between sockets", FALSE},
    {"die", "links within chips", FALSE},
    {"ici_x", "ICI along x", FALSE},
    {"ici_y", "ICI along y", FALSE},
    {"ici_z", "ICI along z", FALSE},
    {"peer", "direct links", FALSE},
    {"nvlink", "NVLink", FALSE},
    {"nic", "NICs", TRUE},
    {"dcn", "DCN", TRUE},
    {"uplink", "uplinks to the spines", TRUE},
    {"core", "links to the core", TRUE},
    {"site", "links between sites", TRUE},
};

enum { N_TIERS = G_N_ELEMENTS(tiers), MAX_NAMED = 6 };

/* N_TIERS for a kind of a file's own. */
static guint find_tier(const char *kind)
{
    guint tier = 0;
    while (tier < N_TIERS && !g_str_equal(tiers[tier].kind, kind))
        tier++;
    return tier;
}

static guint tier_of(const cJSON *use)
{
    return find_tier(sim_json_text(use, "kind"));
}

static const char *title_of(const cJSON *use)
{
    guint tier = tier_of(use);
    return tier < N_TIERS ? tiers[tier].title : sim_json_text(use, "kind");
}

/* A file's own kinds come last, and as in a tree, those with fewer links later. */
static gint compare_heights(gconstpointer first, gconstpointer second)
{
    const cJSON *a = *(const cJSON *const *)first;
    const cJSON *b = *(const cJSON *const *)second;
    return tier_of(a) != tier_of(b)
               ? (gint)tier_of(a) - (gint)tier_of(b)
               : (gint)(sim_json_number(b, "count", 0) - sim_json_number(a, "count", 0));
}

static GPtrArray *sort_uses(const cJSON *uses, SimKindSet kinds)
{
    GPtrArray *sorted = g_ptr_array_new();
    for (cJSON *use = uses->child; use != NULL; use = use->next, kinds >>= 1) {
        if (kinds & 1)
            g_ptr_array_add(sorted, use);
    }
    g_ptr_array_sort(sorted, compare_heights);
    return sorted;
}

static gboolean has_kind(const cJSON *uses, const char *kind)
{
    const cJSON *use = uses->child;
    while (use != NULL && !g_str_equal(sim_json_text(use, "kind"), kind))
        use = use->next;
    return use != NULL;
}

static void add_idle_network(cJSON *uses, const GArray *all_cables)
{
    for (guint i = 0; i < all_cables->len; i++) {
        const char *kind = g_array_index(all_cables, SimCables, i).name;
        guint tier = find_tier(kind);
        if (tier == N_TIERS || !tiers[tier].joins_domains || has_kind(uses, kind))
            continue;
        cJSON *use = sim_append_object(uses);
        cJSON_AddStringToObject(use, "kind", kind);
        cJSON_AddNumberToObject(use, "count", 0);
    }
}

cJSON *sim_list_tiers(const cJSON *uses, const SimPlatform *platform)
{
    g_autoptr(cJSON) all = cJSON_Duplicate(uses, TRUE);
    add_idle_network(all, sim_platform_base(platform)->cables);
    g_autoptr(GPtrArray) sorted = sort_uses(all, G_MAXUINT32);
    cJSON *list = cJSON_CreateArray();
    for (guint i = 0; i < sorted->len; i++) {
        cJSON *use = cJSON_DetachItemViaPointer(all, sorted->pdata[i]);
        cJSON_AddStringToObject(use, "title", title_of(use));
        cJSON_AddItemToArray(list, use);
    }
    return list;
}

const char *sim_describe_crossing(GString *text, const cJSON *uses, SimKindSet kinds)
{
    g_autoptr(GPtrArray) crossed = sort_uses(uses, kinds);
    if (crossed->len == 0)
        return NULL;
    guint top = tier_of(crossed->pdata[crossed->len - 1]);
    gboolean is_complete = kinds >> SIM_MAX_LINK_KINDS == 0;
    gboolean is_ordered = top < N_TIERS && is_complete;
    if (is_ordered && tiers[top].joins_domains) {
        g_string_append_printf(text, " Traffic goes as high as the %s.", tiers[top].title);
        return tiers[top].kind;
    }
    g_string_append(text, is_ordered ? " Traffic stays on " : " Traffic crosses ");
    guint n_named = MIN(crossed->len, MAX_NAMED);
    guint n_items = n_named + (n_named < crossed->len || !is_complete);
    for (guint i = 0; i < n_items; i++)
        g_string_append_printf(text, "%s%s", sim_list_separator(i, n_items),
                               i < n_named ? title_of(crossed->pdata[i]) : "other links");
    g_string_append_c(text, '.');
    return is_ordered ? tiers[top].kind : NULL;
}
