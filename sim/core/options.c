#include "core/options.h"

#include "core/error.h"
#include "core/units.h"

static void clear_option(gpointer data)
{
    SimOption *option = data;
    g_free(option->typed);
    g_strfreev(option->all_typed);
}

GArray *sim_options_new(void)
{
    GArray *options = g_array_new(TRUE, TRUE, sizeof(SimOption));
    g_array_set_clear_func(options, clear_option);
    return options;
}

void sim_options_add(GArray *options, const SimOption *table)
{
    for (; table != NULL && table->name != NULL; table++)
        g_array_append_vals(options, table, 1);
}

/* Values are taken as file names, which GLib passes on untouched in any locale. */
static void add_entry(GOptionContext *context, SimOption *option)
{
    GOptionEntry entry = {option->name,          option->letter,           0,
                          G_OPTION_ARG_FILENAME, (gpointer)&option->typed, option->help,
                          option->usage};
    if (option->flag != NULL || option->list != NULL) {
        entry.arg = option->flag != NULL ? G_OPTION_ARG_NONE : G_OPTION_ARG_FILENAME_ARRAY;
        entry.arg_data = option->flag != NULL ? option->flag : (gpointer)&option->all_typed;
    }
    g_option_context_add_main_entries(context, (GOptionEntry[]){entry, {0}}, NULL);
}

static gboolean store(const SimOption *option, GError **error)
{
    g_autofree char *name = g_strconcat("--", option->name, NULL);
    if (option->text != NULL)
        *option->text = option->typed;
    if (option->list != NULL)
        *option->list = option->all_typed;
    return option->count == NULL ||
           sim_parse_count(name, option->typed, option->min, option->max, option->count, error);
}

gboolean sim_options_parse(GArray *options, GOptionContext *context, GStrv *words,
                           const char *remedy, GError **error)
{
    for (guint i = 0; i < options->len; i++)
        add_entry(context, &g_array_index(options, SimOption, i));
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(context, words, &cause))
        return sim_refuse(error, "%s; %s", cause->message, remedy);
    for (const SimOption *option = (SimOption *)options->data; option->name != NULL; option++) {
        if (sim_option_is_given(option) && !store(option, error))
            return FALSE;
    }
    return TRUE;
}
