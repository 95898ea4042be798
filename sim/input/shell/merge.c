/* Joining two paths through a script. What they agree on stays known, word by word, so that a test
 * that adds only --load to a list leaves the list's other flags as they are. */
#include <string.h>

#include "input/formats/format.h"
#include "input/shell/state.h"

typedef struct {
    SimShell *shell;
    const char *name, *cause;
} Merge;

SimShellState *sim_shell_copy_state(SimShell *shell)
{
    if (shell->state == NULL)
        return NULL;
    SimShellState *copy = g_new(SimShellState, 1);
    *copy = (SimShellState){g_hash_table_new(g_str_hash, g_str_equal), shell->state->status};
    GHashTableIter each;
    g_hash_table_iter_init(&each, shell->state->variables);
    for (gpointer name, variable; g_hash_table_iter_next(&each, &name, &variable);)
        g_hash_table_insert(copy->variables, name, variable);
    sim_shell_spend(shell, 16 * (gsize)g_hash_table_size(copy->variables));
    return copy;
}

void sim_shell_free_state(SimShellState *state)
{
    if (state != NULL)
        g_hash_table_unref(state->variables);
    g_free(state);
}

static const char *choose(const Merge *merge, const char *one, const char *other)
{
    if (g_str_equal(one, other))
        return one;
    return sim_shell_add_unknown(
        merge->shell, (SimUnknown){SIM_UNKNOWN_CHOICE, merge->name, merge->cause, {one, other}});
}

/* Some neighbouring words of a list. */
typedef struct {
    const char *const *items;
    guint count;
} Span;

static Span span_of(const SimShellWords *words, guint start, guint end)
{
    return (Span){end > start ? (const char *const *)words->items->pdata + start : NULL,
                  end - start};
}

static const char *join_span(SimShell *shell, Span span, guint n_before, guint n_after)
{
    SimShellWords middle = sim_shell_new_words(shell);
    for (guint i = n_before; i + n_after < span.count; i++)
        sim_shell_add_word(shell, &middle, span.items[i]);
    return sim_shell_join(shell, &middle, " ");
}

/* Spans of unlike length keep their common start and end. */
static void merge_ends(const Merge *merge, Span one, Span other, SimShellWords *merged)
{
    SimShell *shell = merge->shell;
    guint n_common = MIN(one.count, other.count);
    guint n_before = 0;
    guint n_after = 0;
    while (n_before < n_common && g_strcmp0(one.items[n_before], other.items[n_before]) == 0)
        sim_shell_add_word(shell, merged, one.items[n_before++]);
    while (n_before + n_after < n_common && g_strcmp0(one.items[one.count - 1 - n_after],
                                                      other.items[other.count - 1 - n_after]) == 0)
        n_after++;
    SimUnknown middle = {
        SIM_UNKNOWN_CHOICE,
        merge->name,
        merge->cause,
        {join_span(shell, one, n_before, n_after), join_span(shell, other, n_before, n_after)}};
    merged->n_known = MIN(merged->n_known, merged->items->len);
    sim_shell_add_word(shell, merged, sim_shell_add_unknown(shell, middle));
    for (guint i = one.count - n_after; i < one.count; i++)
        sim_shell_add_word(shell, merged, one.items[i]);
}

typedef const char *MergeItem(const Merge *merge, const char *one, const char *other);

static void merge_spans(const Merge *merge, Span one, Span other, MergeItem *merge_item,
                        SimShellWords *merged)
{
    if (one.count != other.count)
        merge_ends(merge, one, other, merged);
    for (guint i = 0; one.count == other.count && i < one.count; i++)
        sim_shell_add_word(merge->shell, merged,
                           g_strcmp0(one.items[i], other.items[i]) == 0
                               ? one.items[i]
                               : merge_item(merge, one.items[i] != NULL ? one.items[i] : "",
                                            other.items[i] != NULL ? other.items[i] : ""));
}

/* The lists are lined up at the flags that both have. */
static SimShellWords merge_words(const Merge *merge, const SimShellWords *one,
                                 const SimShellWords *other, MergeItem *merge_item)
{
    SimShellWords merged = sim_shell_new_words(merge->shell);
    guint starts[2] = {0, 0};
    for (guint i = 0; i < one->items->len && merge->shell->error == NULL; i++) {
        const char *flag = sim_shell_word(one, i);
        guint j = g_str_has_prefix(flag, "--") ? starts[1] : other->items->len;
        while (j < other->items->len && !g_str_equal(flag, sim_shell_word(other, j)) &&
               sim_shell_spend(merge->shell, 2))
            j++;
        if (j == other->items->len)
            continue;
        merge_spans(merge, span_of(one, starts[0], i), span_of(other, starts[1], j), merge_item,
                    &merged);
        sim_shell_add_word(merge->shell, &merged, flag);
        starts[0] = i + 1;
        starts[1] = j + 1;
    }
    merge_spans(merge, span_of(one, starts[0], one->items->len),
                span_of(other, starts[1], other->items->len), merge_item, &merged);
    merged.n_known = MIN(merged.n_known, MIN(one->n_known, other->n_known));
    merged.may_have_more = one->may_have_more || other->may_have_more;
    return merged;
}

static SimShellWords split_at_blanks(SimShell *shell, const char *text)
{
    SimShellWords words = sim_shell_new_words(shell);
    g_auto(GStrv) pieces = g_strsplit_set(shell->error == NULL ? text : "", " \t\n", -1);
    for (char **piece = pieces; *piece != NULL; piece++) {
        if (**piece != '\0')
            sim_shell_add_word(shell, &words, sim_shell_save(shell, *piece));
    }
    return words;
}

/* Only flags are merged by the word: other text may need its blanks and lines as they are. */
static const char *merge_text(const Merge *merge, const char *one, const char *other)
{
    if (strstr(one, "--") == NULL || strstr(other, "--") == NULL)
        return choose(merge, one, other);
    SimShellWords first = split_at_blanks(merge->shell, one);
    SimShellWords second = split_at_blanks(merge->shell, other);
    SimShellWords merged = merge_words(merge, &first, &second, choose);
    return sim_shell_format(merge->shell, "%s%s%s", g_ascii_isspace(*one) ? " " : "",
                            sim_shell_join(merge->shell, &merged, " "),
                            g_ascii_isspace(one[strlen(one) - 1]) ? " " : "");
}

static gboolean have_same_keys(const GPtrArray *one, const GPtrArray *other)
{
    gboolean is_same = (one != NULL ? one->len : 0) == (other != NULL ? other->len : 0);
    for (guint i = 0; is_same && one != NULL && other != NULL && i < one->len; i++)
        is_same = g_str_equal(one->pdata[i], other->pdata[i]);
    return is_same;
}

static SimShellVariable merge_variables(const Merge *merge, const SimShellVariable *one,
                                        const SimShellVariable *other)
{
    SimShell *shell = merge->shell;
    SimShellVariable merged = *one;
    merged.is_exported |= other->is_exported;
    merged.is_readonly &= other->is_readonly;
    if (one->function != other->function && one->function != NULL && other->function != NULL)
        sim_shell_refuse(shell, "the function %s is %s; keep one definition", merge->name + 1,
                         merge->cause);
    merged.function = one->function != NULL ? one->function : other->function;
    if (have_same_keys(one->keys, other->keys)) {
        merged.words = merge_words(merge, &one->words, &other->words, merge_text);
        return merged;
    }
    const char *all = sim_shell_format(shell, "%s %s", sim_shell_join(shell, &one->words, " "),
                                       sim_shell_join(shell, &other->words, " "));
    merged.words = sim_shell_unknown_list(shell, choose(merge, all, ""));
    merged.keys = NULL;
    return merged;
}

static void merge_name(SimShell *shell, const char *name, const SimShellVariable *other,
                       const char *cause)
{
    const SimShellVariable *one = sim_shell_find(shell, name);
    if (one == other || shell->error != NULL)
        return;
    SimShellVariable unset = {.words = sim_shell_new_words(shell)};
    Merge merge = {shell, *name == '>' ? "$(...)" : sim_shell_format(shell, "$%s", name), cause};
    SimShellVariable merged =
        merge_variables(&merge, one != NULL ? one : &unset, other != NULL ? other : &unset);
    SimShellVariable *stored = g_memdup2(&merged, sizeof merged);
    g_ptr_array_add(shell->script->arena, stored);
    sim_shell_restore(shell, name, g_str_equal(name, ".") ? (one != NULL ? one : other) : stored);
}

SimShellState *sim_shell_merge(SimShell *shell, SimShellState *one, SimShellState *other,
                               SimShellPlace test)
{
    if (one == NULL || other == NULL)
        return one != NULL ? one : other;
    const char *cause =
        sim_shell_format(shell, "left open by the test at %s:%u", test.file, test.line);
    SimShellState *current = shell->state;
    shell->state = one;
    GHashTableIter each;
    g_hash_table_iter_init(&each, one->variables);
    for (gpointer name; g_hash_table_iter_next(&each, &name, NULL);) {
        if (!g_hash_table_contains(other->variables, name))
            g_hash_table_insert(other->variables, name, NULL);
    }
    g_hash_table_iter_init(&each, other->variables);
    for (gpointer name, variable; g_hash_table_iter_next(&each, &name, &variable);)
        merge_name(shell, name, variable, cause);
    one->status = one->status == other->status ? one->status : SIM_STATUS_UNKNOWN;
    sim_shell_free_state(other);
    shell->state = current;
    return one;
}

void sim_shell_jump(SimShell *shell, SimShellTarget *target)
{
    SimShellState *state = g_steal_pointer(&shell->state);
    target->state = sim_shell_merge(shell, target->state, state, target->test);
    target->test = shell->test;
}

void sim_shell_rejoin(SimShell *shell, SimShellTarget *target)
{
    shell->state =
        sim_shell_merge(shell, shell->state, g_steal_pointer(&target->state), target->test);
}

void sim_shell_forget_variables(SimShell *shell, const char *source)
{
    const char *cause = sim_shell_format(shell, "left open by %s at %s:%u", source,
                                         shell->place.file, shell->place.line);
    for (guint i = 0; i < shell->names->len && sim_shell_spend(shell, SIM_STEP_BYTES); i++) {
        const char *name = shell->names->pdata[i];
        const SimShellVariable *old = sim_shell_find(shell, name);
        if (old == NULL || old->is_readonly || name[sim_shell_name_length(name)] != '\0' ||
            sim_list_has("SLURM_* PWD IFS BASH_SOURCE", name))
            continue;
        SimUnknown unknown = {SIM_UNKNOWN_TEXT,
                              sim_shell_format(shell, "$%s", name),
                              cause,
                              {sim_shell_join(shell, &old->words, " "), ""}};
        SimShellWords words = sim_shell_unknown_list(shell, sim_shell_add_unknown(shell, unknown));
        sim_shell_store(shell, name, (SimShellVariable){words, .is_exported = old->is_exported});
    }
    sim_shell_export(shell, ".", cause);
}
