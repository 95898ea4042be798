#include "input/hub.h"

#include <string.h>

#include "core/error.h"
#include "core/io/catalogue.h"
#include "core/io/file.h"

/* Applied in order to the words of a name, they give the catalogue's words for the same shape. */
static const char *const rewrites[][2] = {
    {"[^a-z0-9]+", "-"},
    {"([a-z]{3})(\\d)", "\\1-\\2"},
    {"-(meta|nvidia|instruct|chat|base|hf|it|pt|en|thinking|coder|math|moe|text|q?lora|unsloth|"
     "v0-1|v1-0|2[45]\\d\\d|[bf][fp]16|\\d+k)(?=-)",
     ""},
    {"-llama-3-[13]-(8b|70b|405b)-", "-llama-3-\\1-"},
    {"-llama-(7b|13b)-", "-llama-2-\\1-"},
    {"-code-?llama-(2-)?(7b|13b|70b)-", "-code-llama-2-\\2-"},
    {"-tiny-?llama-(v1-1-|1-1b-)", "-tinyllama-1-1b-"},
    {"-llama-4-(scout-)?17b[-x]16e-", "-llama-4-scout-"},
    {"-llama-4-(maverick-)?17b[-x]128e-", "-llama-4-maverick-"},
    {"-deepseek-r1-distill-llama-", "-llama-3-"},
    {"-deepseek-r1-distill-qwen-(?!1-5b)", "-qwen-2-5-"},
    {"-deepseek-r1-0528-qwen-", "-qwen-"},
    {"-deepseek-(v2-16b|v3-16b|2-16b)-", "-deepseek-v2-lite-"},
    {"-deepseek-(v3|2)-236b-", "-deepseek-v2-"},
    {"-deepseek-(r1(-0528)?|v3-(0324|1|671b)|3-671b)-", "-deepseek-v3-"},
    {"-qwen-2-(0-5b|1-5b|7b|72b)-", "-qwen-2-5-\\1-"},
    {"-qwq-32b-", "-qwen-2-5-32b-"},
    {"-zephyr-7b-(?!gemma)", "-mistral-7b-"},
    {"-mistral-7b-v0-2-", "-mistral-7b-v0-3-v0-2-"},
    {"-mistral-small-3-[12]-", "-mistral-small-"},
    {"-(devstral|magistral)-small-(?!2-)", "-mistral-small-24b-\\1-"},
    {"-nemotron-3-nano-30b-a3b-", "-nemotron-3-nano-"},
    {"-gpt-oss-safeguard-", "-gpt-oss-"},
    {"-gemma-4-26b-(?!a4b)", "-gemma-4-26b-a4b-"},
    {"-gemma-1-1-", "-gemma-"},
    {"-phi-3-5-mini-", "-phi-3-mini-"},
    {"-phi-4-14b-", "-phi-4-"},
};

/* Words beside a known name that make it another model: a size, a tower, or another head. */
static const char other_model[] = "-(a?\\d+[bme]|\\d+b?x\\d+[be]?|vl|vision|omni|audio|multimodal|"
                                  "llava|reward|rm|embedding|reranker|flash|exp)-";

/* In lower case, with a dash on both sides of each word. The caller frees them. */
static char *spell_words(const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, (gssize)strnlen(name, 200));
    char *words = g_strconcat("-", lower, "-", NULL);
    static GRegex *regexes[G_N_ELEMENTS(rewrites)];
    for (gsize i = 0; i < G_N_ELEMENTS(rewrites); i++) {
        if (g_once_init_enter(&regexes[i]))
            g_once_init_leave(&regexes[i], g_regex_new(rewrites[i][0], G_REGEX_RAW, 0, NULL));
        g_autofree char *before = words;
        words = g_regex_replace(regexes[i], before, -1, 0, rewrites[i][1], 0, NULL);
    }
    return words;
}

/* The entry with the longest name that lies within @words, of which @rest gets the others. */
static const char *find_listed(const char *words, GString *rest)
{
    g_autofree const char **names = sim_catalogue_names(SIM_CATALOGUE_MODELS);
    const char *best = NULL;
    gsize best_length = 0;
    for (const char **name = names; *name != NULL; name++) {
        g_autofree char *listed = spell_words(*name);
        if (strstr(words, listed) == NULL || strlen(listed) <= best_length)
            continue;
        best = *name;
        best_length = strlen(listed);
        g_string_replace(g_string_assign(rest, words), listed, "-", 1);
    }
    return g_regex_match_simple(other_model, rest->str, G_REGEX_RAW, 0) ? NULL : best;
}

/* The hub's cache keeps a model's files in snapshots/REVISION, and names one in refs/main. */
static char *find_snapshot(const char *folder)
{
    g_autofree char *reference = g_build_filename(folder, "refs", "main", NULL);
    g_autofree char *revision =
        g_file_test(reference, G_FILE_TEST_IS_REGULAR) ? sim_text_load(reference, NULL) : NULL;
    return revision != NULL ? g_build_filename(folder, "snapshots", g_strstrip(revision), NULL)
                            : g_strdup(folder);
}

char *sim_model_find_config(const char *folder)
{
    g_autofree char *snapshot = find_snapshot(folder);
    /* An adapter makes another job of the config beside it. */
    static const char *const names[] = {"adapter_config.json", "config.json"};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *config = g_build_filename(snapshot, names[i], NULL);
        if (g_file_test(config, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&config);
    }
    return NULL;
}

/* As huggingface_hub chooses it. */
static char *find_cache(void)
{
    const char *cache = g_getenv("HF_HUB_CACHE");
    cache = cache != NULL ? cache : g_getenv("HUGGINGFACE_HUB_CACHE");
    if (cache != NULL)
        return g_strdup(cache);
    const char *home = g_getenv("HF_HOME");
    return home != NULL ? g_build_filename(home, "hub", NULL)
                        : g_build_filename(g_get_user_cache_dir(), "huggingface", "hub", NULL);
}

static char *find_cached(const char *name)
{
    g_autofree char *cache = find_cache();
    g_autoptr(GString) entry = g_string_new(name);
    g_string_replace(entry, "/", "--", 1);
    g_string_prepend(entry, "models--");
    g_autofree char *folder = g_build_filename(cache, entry->str, NULL);
    g_autofree char *config = sim_model_find_config(folder);
    return config != NULL && !g_str_has_suffix(config, "adapter_config.json")
               ? g_steal_pointer(&folder)
               : NULL;
}

gboolean sim_is_hub_name(const char *name)
{
    return g_regex_match_simple("^\\w[\\w.-]*/\\w[\\w.-]*(?<!\\.json|\\.yaml|\\.yml|\\.gz)\\z",
                                name, G_REGEX_RAW, 0);
}

char *sim_hub_find(const char *name, const char *blame, GPtrArray *notes)
{
    char *cached = find_cached(name);
    if (cached != NULL)
        return cached;
    g_autofree char *last = g_path_get_basename(name);
    g_autofree char *words = spell_words(last);
    g_autoptr(GString) rest = g_string_new("");
    const char *listed = find_listed(words, rest);
    if (listed != NULL && rest->len > 1)
        sim_warn(notes,
                 "%s: %s is taken to have the shape of the catalogue's %s; name its config.json if "
                 "it has another",
                 blame, name, listed);
    return g_strdup(listed);
}

char *sim_hub_describe_remedy(const char *name)
{
    if (!sim_is_hub_name(name))
        return g_strdup("neither a folder here nor in the catalogue; name its config.json");
    return g_strdup_printf("neither in the Hugging Face cache nor in the catalogue; `hf download "
                           "%s config.json` puts it in the cache",
                           name);
}
