#include "input/formats/switch_tree.h"

#include <string.h>

#include "core/error.h"
#include "core/io/file.h"
#include "core/sets.h"
#include "input/formats/host_list.h"

enum { MAX_SWITCHES = 1 << 14, MAX_LEVELS = 16, MAX_NAMES = 8 * SIM_MAX_LISTED_NODES };

/* `scontrol show topology` prints the same lines, with a Level and all the Nodes below. */
typedef enum { SWITCH_NAME, NODES, SWITCHES, LINK_SPEED, LEVEL, N_KEYS } Key;
static const char *const key_names[] = {"SwitchName", "Nodes", "Switches",
                                        "LinkSpeed",  "Level", NULL};

typedef struct {
    char *name;
    guint line;
    gboolean is_leaf;
    GPtrArray *children; /* the names of its nodes or switches */
    guint level;         /* 1 for a leaf; 0 until it is known */
} Switch;

typedef struct {
    const char *path;
    GPtrArray *notes;
    GRegex *pair;
    GArray *switches;   /* Switch */
    GHashTable *places; /* a switch's name to its place in that array, from 1 */
    guint n_names;
    gboolean has_repeated_node;
} Reading;

gboolean sim_is_switch_tree(const char *text)
{
    return g_regex_match_simple("^\\h*(?:Switch|Block)Name\\h*=", text,
                                G_REGEX_CASELESS | G_REGEX_MULTILINE, 0);
}

static void clear_switch(gpointer data)
{
    Switch *item = data;
    g_free(item->name);
    g_ptr_array_unref(item->children);
}

static gboolean refuse_key(const char *key, GError **error)
{
    if (g_ascii_strncasecmp(key, "Block", strlen("Block")) == 0)
        return sim_refuse(error,
                          "%s: topology/block is not read; write each block as SwitchName=NAME "
                          "Nodes=LIST, and its nodes will share an NVLink domain if the machine's "
                          "is that large",
                          key);
    g_autofree char *choices = sim_describe_choices(key, key_names);
    return sim_refuse(error, "%.60s: not a key of a switch; %s", key, choices);
}

/* line = {key "=" value}. Fills @values, which the caller frees. */
static gboolean split_line(const Reading *reading, const char *line, char **values, GError **error)
{
    for (int end = 0; *line != '\0'; line += end) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(reading->pair, line, 0, &match))
            return sim_refuse(error,
                              "\"%.60s\" is not valid; give KEY=VALUE with no spaces in the value, "
                              "as in SwitchName=s0 Nodes=n[01-16]",
                              line);
        g_autofree char *name = g_match_info_fetch(match, 1);
        int key = sim_find_name(name, key_names);
        if (key < 0)
            return refuse_key(name, error);
        if (values[key] != NULL)
            return sim_refuse(error, "%s: given twice; give each switch a line of its own", name);
        values[key] = g_match_info_fetch(match, 2);
        g_match_info_fetch_pos(match, 0, NULL, &end);
    }
    return TRUE;
}

static gboolean add_switch(Reading *reading, char **values, guint line, GError **error)
{
    const char *name = values[SWITCH_NAME];
    gboolean is_leaf = values[SWITCHES] == NULL;
    if (name == NULL)
        return sim_refuse(error, "SwitchName: missing; add it, or end the line before with \\");
    if (is_leaf ? values[NODES] == NULL : values[NODES] != NULL && values[LEVEL] == NULL)
        return sim_refuse(error, "%s needs either Nodes or Switches; give one of them", name);
    if (g_hash_table_contains(reading->places, name))
        return sim_refuse(error, "%s is defined twice; rename one", name);
    if (values[LINK_SPEED] != NULL)
        sim_note(reading->notes,
                 "%s: LinkSpeed has no unit, and is not used; platform.node_bandwidth and "
                 "platform.oversubscription give the rates",
                 reading->path);
    Switch item = {g_strdup(name), line, is_leaf, g_ptr_array_new_with_free_func(g_free), 0};
    g_array_append_val(reading->switches, item);
    g_hash_table_insert(reading->places, item.name, GUINT_TO_POINTER(reading->switches->len));
    if (!sim_host_list_expand(values[is_leaf ? NODES : SWITCHES], item.children, error))
        return FALSE;
    if (item.children->len == 0)
        return sim_refuse(error, "%s has nothing below it; list something, or remove it", name);
    reading->n_names += item.children->len;
    return (reading->switches->len <= MAX_SWITCHES && reading->n_names <= MAX_NAMES) ||
           sim_refuse(error, "is over the limit of %d switches or %d names; keep those of the job",
                      MAX_SWITCHES, MAX_NAMES);
}

static gboolean read_line(Reading *reading, const char *line, guint number, GError **error)
{
    char *values[N_KEYS] = {0};
    gboolean is_read = *line == '\0' || (split_line(reading, line, values, error) &&
                                         add_switch(reading, values, number, error));
    for (Key key = 0; key < N_KEYS; key++)
        g_free(values[key]);
    if (!is_read)
        g_prefix_error(error, "%s:%u: ", reading->path, number);
    return is_read;
}

/* A line that ends in a backslash goes on in the next. An indent after a comma is no space. */
static gboolean read_lines(Reading *reading, char *text, GError **error)
{
    g_autoptr(GString) line = g_string_new("");
    for (guint number = 1, first = 1; text != NULL; number++) {
        char *part = strsep(&text, "\n");
        *strchrnul(part, '#') = '\0';
        gboolean follows_comma = line->len > 0 && line->str[line->len - 1] == ',';
        g_string_append(line, follows_comma ? g_strstrip(part) : g_strchomp(part));
        gboolean goes_on = line->len > 0 && line->str[line->len - 1] == '\\';
        g_string_truncate(line, line->len - (gsize)goes_on);
        if (goes_on && text != NULL)
            continue;
        if (!read_line(reading, g_strstrip(line->str), first, error))
            return FALSE;
        g_string_truncate(line, 0);
        first = number + 1;
    }
    return reading->switches->len > 0 ||
           sim_refuse(error, "%s: has no switch; give lines such as SwitchName=s0 Nodes=n[01-16]",
                      reading->path);
}

static Switch *switch_at(const Reading *reading, guint place)
{
    return &g_array_index(reading->switches, Switch, place);
}

/* G_MAXUINT if there is no such switch. */
static guint find_child(const Reading *reading, const Switch *parent, guint child)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(reading->places, parent->children->pdata[child])) -
           1;
}

/* A switch lies one level above its highest child. */
static gboolean find_level(const Reading *reading, Switch *item, guint depth, GError **error)
{
    if (item->level > 0)
        return TRUE;
    if (depth == MAX_LEVELS)
        return sim_refuse(error, "%s:%u: %s lies below itself, or %d others; correct the Switches",
                          reading->path, item->line, item->name, MAX_LEVELS);
    guint highest = 0;
    for (guint i = 0; !item->is_leaf && i < item->children->len; i++) {
        guint place = find_child(reading, item, i);
        if (place == G_MAXUINT)
            return sim_refuse(error, "%s:%u: Switches: no line defines %s; add one, or remove it",
                              reading->path, item->line, (const char *)item->children->pdata[i]);
        if (!find_level(reading, switch_at(reading, place), depth + 1, error))
            return FALSE;
        highest = MAX(highest, switch_at(reading, place)->level);
    }
    item->level = highest + 1;
    return TRUE;
}

/* The sets of switches that reach each other at @top_level or below. The caller frees them. */
static guint *join_switches(const Reading *reading, guint top_level)
{
    guint *sets = g_new(guint, reading->switches->len);
    for (guint place = 0; place < reading->switches->len; place++)
        sets[place] = place;
    for (guint place = 0; place < reading->switches->len; place++) {
        const Switch *item = switch_at(reading, place);
        for (guint i = 0; !item->is_leaf && item->level <= top_level && i < item->children->len;
             i++)
            sim_join_sets(sets, place, find_child(reading, item, i));
    }
    return sets;
}

static void clear_leaf(gpointer data)
{
    SimLeafSwitch *leaf = data;
    g_free(leaf->name);
    g_ptr_array_unref(leaf->nodes);
}

/* @owners has the leaf of each node so far. Only the first node that comes again is reported. */
static SimLeafSwitch make_leaf(Reading *reading, const Switch *item, GHashTable *owners)
{
    SimLeafSwitch leaf = {g_strdup(item->name), g_ptr_array_new_with_free_func(g_free),
                          item->children->len, 0};
    for (guint i = 0; i < item->children->len; i++) {
        char *node = item->children->pdata[i];
        const char *owner = g_hash_table_lookup(owners, node);
        if (owner == NULL) {
            g_hash_table_insert(owners, node, item->name);
            g_ptr_array_add(leaf.nodes, g_strdup(node));
        } else if (!reading->has_repeated_node) {
            reading->has_repeated_node = TRUE;
            sim_warn(reading->notes,
                     "%s:%u: %s is under both %s and %s; any such node is taken to be under its "
                     "first leaf only",
                     reading->path, item->line, node, owner, item->name);
        }
    }
    return leaf;
}

/* With no third level, all leaves are one group, as is assumed where no switch joins them. */
static void list_leaves(Reading *reading, SimSwitchTree *tree)
{
    g_autofree guint *sets = join_switches(reading, 2);
    g_autofree guint *groups = g_new0(guint, reading->switches->len); /* of each set, from 1 */
    g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint place = 0; place < reading->switches->len; place++) {
        if (!switch_at(reading, place)->is_leaf)
            continue;
        SimLeafSwitch leaf = make_leaf(reading, switch_at(reading, place), owners);
        guint *group = &groups[tree->n_levels > 2 ? sim_find_set(sets, place) : 0];
        *group = *group > 0 ? *group : ++tree->n_groups;
        leaf.group = *group - 1;
        g_array_append_val(tree->leaves, leaf);
    }
    tree->n_nodes = g_hash_table_size(owners);
}

static void warn_of_shape(const Reading *reading, const SimSwitchTree *tree)
{
    if (tree->n_levels > 3)
        sim_warn(reading->notes, "%s: has %u levels, and those from the third up are taken as one",
                 reading->path, tree->n_levels);
    g_autofree guint *sets = join_switches(reading, tree->n_levels);
    for (guint place = 1; place < reading->switches->len; place++) {
        if (sim_find_set(sets, place) != 0) {
            sim_warn(reading->notes,
                     "%s: no switch joins %s and %s, so Slurm would run no job across them; %s "
                     "that joins all is assumed",
                     reading->path, switch_at(reading, 0)->name, switch_at(reading, place)->name,
                     tree->n_levels > 2 ? "a core" : "a spine");
            return;
        }
    }
}

SimSwitchTree *sim_switch_tree_load(const char *path, GPtrArray *notes, GError **error)
{
    g_autofree char *text = sim_text_load(path, error);
    g_autoptr(GRegex) pair =
        g_regex_new("^\\h*+(\\w++)\\h*+=\\h*+(?|\"([^\"]*+)\"|(\\H++))\\h*+", 0, 0, NULL);
    g_autoptr(GArray) switches = g_array_new(FALSE, FALSE, sizeof(Switch));
    g_array_set_clear_func(switches, clear_switch);
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    Reading reading = {path, notes, pair, switches, .places = places};
    if (text == NULL || !read_lines(&reading, text, error))
        return NULL;
    g_autoptr(SimSwitchTree) tree = g_new0(SimSwitchTree, 1);
    tree->leaves = g_array_new(FALSE, FALSE, sizeof(SimLeafSwitch));
    g_array_set_clear_func(tree->leaves, clear_leaf);
    for (guint place = 0; place < switches->len; place++) {
        if (!find_level(&reading, switch_at(&reading, place), 0, error))
            return NULL;
        tree->n_levels = MAX(tree->n_levels, switch_at(&reading, place)->level);
    }
    list_leaves(&reading, tree);
    warn_of_shape(&reading, tree);
    return g_steal_pointer(&tree);
}

void sim_switch_tree_free(SimSwitchTree *tree)
{
    g_array_unref(tree->leaves);
    g_free(tree);
}
