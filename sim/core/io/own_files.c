#include "core/io/own_files.h"

#include <zlib.h>

enum { HEAD_BYTES = 1 << 20 };

/* One member a line, with no space inside its value. People and their tools put spaces there. */
#define TIGHT_MEMBERS                                                                              \
    "\\{\\n(?:  \"[^\"\\n]++\": (?:[^\\s\"]++|\"(?:[^\"\\\\]++|\\\\.)*+\")++\\n)++\\}\\n\\z"

/* How each output starts, as a regular expression. The first version's must stay. */
static const char *const signatures[] = {
    /* Timelines, and profiles in the form of PyTorch's */
    "\\{\"shardsim(?:_comparison)?\":\\{\"format\":",
    "\\{\"schemaVersion\": 1,\\n.*\\n\"shardsim\": \\{",
    /* The header of a Chakra trace */
    "(?s:.{1,32}generator.{1,8}shardsim )",
    "shardsim schedule \\d",
    /* Kernel times, and a worker's result */
    "\\{\\s*\"format\":\\t?1,\\s*\"(?:device|step_s)\":(?! )",
    /* Pages, platforms, and the CSV of a sweep */
    "<!DOCTYPE html>\\n(?:.*\\n){0,8}<meta name=\"generator\" content=\"shardsim ",
    "<\\?xml .*\\n.*\\n<!-- Written by shardsim: ",
    "\".*,status,reason,format\\n",
    /* A Paje trace */
    "# Written by shardsim\\n%EventDef ",
    /* What search writes: a workload, DeepSpeed's config and Megatron's flags */
    "(?=(?s:.*)\\n  \"format\": 1\\n)(?=(?s:.*)\\n  \"\\w+\": \\{\")" TIGHT_MEMBERS,
    "(?=\\{\\n  \"train_batch_size\")(?=(?s:.*)\\n  \"zero_optimization\": \\{\")" TIGHT_MEMBERS,
    "(?!(?s:.*)--(?:\\w+-path|save|load|tokenizer-|lr|min-lr|train-|eval-|log-|exit-|seed|split|"
    "mock-data|weight-decay|clip-grad|adam-|init-method|tensorboard|wandb))(?!(?s:.*)[#$\\\\])"
    "--num-layers \\d+ --hidden-size \\d+ --ffn-hidden-size .*\\n(?:--.*\\n)*?"
    "--seq-length \\d+ --global-batch-size \\d+ --micro-batch-size .*\\n(?:--.*\\n)*+\\z",
    NULL,
};

static gboolean has_signature(const char *head, gssize size_bytes)
{
    g_autofree char *pattern = g_strjoinv("|", (char **)signatures);
    g_autoptr(GRegex) any = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_ANCHORED, 0, NULL);
    return g_regex_match_full(any, head, size_bytes, 0, 0, NULL, NULL);
}

static gboolean is_placeholder(const char *path, const char *head, gssize size_bytes)
{
    g_autoptr(GRegex) words = g_regex_new("\\A[A-Za-z0-9 .,'!]{0,80}\\n?\\z", G_REGEX_RAW, 0, NULL);
    return g_regex_match_full(words, head, size_bytes, 0, 0, NULL, NULL) &&
           !g_regex_match_simple("\\.(log|err|sh|ya?ml)$", path, G_REGEX_RAW, 0);
}

gboolean sim_file_is_users_own(const char *path)
{
    gzFile file = gzopen(path, "rbe");
    if (file == NULL)
        return TRUE;
    g_autofree char *head = g_malloc(HEAD_BYTES);
    int n_read = gzread(file, head, HEAD_BYTES);
    gboolean is_plain = gzdirect(file);
    (void)gzclose(file);
    if (n_read <= 0)
        return n_read < 0 || !is_plain;
    return !has_signature(head, n_read) && !is_placeholder(path, head, n_read);
}
