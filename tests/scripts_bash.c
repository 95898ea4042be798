/* Real bash, as the judge of what a script launches. It runs only what these tests write. */
#include "input/frameworks/flags.h"
#include "scripts.h"

static const char stand_ins[] =
    "record() { case \"$*\" in *pretrain_gpt.py*) printf '%s\\n' @ \"$@\" >>\"$LAUNCHES\";; esac; "
    "}\n"
    "python() { record \"$@\"; }; python3() { record \"$@\"; }\n"
    "torchrun() { record \"$@\"; }; deepspeed() { record \"$@\"; }\n"
    "srun() { while [[ $1 == -* ]]; do shift; done; \"$@\"; }\n"
    "nohup() { \"$@\"; }; scontrol() { echo node1; }; module() { :; }; conda() { :; }\n"
    "sleep() { :; }; coin() { [[ $COINS == *$1* ]]; }\n"
    "export -f record python python3 torchrun deepspeed srun nohup scontrol module conda sleep "
    "coin\n"
    "bash job.sh\n";

cJSON *read_job(GError **error)
{
    g_autofree char *text = read_file("job.sh");
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    return sim_flags_parse(text, "job.sh", notes, error);
}

static void add_word(cJSON *flags, const char *word, char **name)
{
    if (g_str_has_prefix(word, "--")) {
        g_free(*name);
        *name = g_strdelimit(g_strndup(word, strcspn(word, "=")), "_", '-');
        cJSON_DeleteItemFromObject(flags, *name);
        cJSON_AddStringToObject(flags, *name, strchr(word, '=') ? strchr(word, '=') + 1 : "");
    } else if (g_str_has_suffix(word, ".py")) {
        g_clear_pointer(name, g_free);
    } else if (*name != NULL && *word != '\0') {
        const char *before = sim_json_text(flags, *name);
        g_autofree char *value = g_strconcat(before, *before != '\0' ? " " : "", word, NULL);
        cJSON_ReplaceItemInObject(flags, *name, cJSON_CreateString(value));
    }
}

cJSON *launch_with_bash(const char *coins)
{
    g_autofree char *path = g_canonicalize_filename("launches", NULL);
    g_autofree char *launches = g_strconcat("LAUNCHES=", path, NULL);
    g_autofree char *tosses = g_strconcat("COINS=", coins, NULL);
    g_autofree char *search = g_strconcat("PATH=", g_getenv("PATH"), NULL);
    write_file("launches", "%s", "");
    ck_assert(
        g_spawn_sync(NULL, (char *[]){"bash", "--norc", "-c", (char *)stand_ins, NULL},
                     (char *[]){launches, tosses, search, NULL},
                     G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL,
                     NULL, NULL, NULL, NULL, NULL, NULL));

    g_autofree char *text = read_file("launches");
    g_auto(GStrv) words = g_strsplit(text, "\n", -1);
    g_autofree char *name = NULL;
    cJSON *all = cJSON_CreateArray();
    cJSON *flags = NULL;
    for (char **word = words; *word != NULL; word++) {
        if (g_str_equal(*word, "@")) {
            cJSON_AddItemToArray(all, flags = cJSON_CreateObject());
            g_clear_pointer(&name, g_free);
        } else {
            add_word(flags, *word, &name);
        }
    }
    return all;
}

static gboolean changes_nothing(const char *name)
{
    return g_regex_match_simple("^--(master|rdzv|node-rank|tee|max-restarts|standalone|load|save|"
                                "data|log|wandb|tensorboard|finetune|lr|seed|mock)",
                                name, 0, 0);
}

int assert_same_flags(const cJSON *ours, const cJSON *launched)
{
    g_autofree char *script = read_file("job.sh");
    int n_open = 0;
    for (const cJSON *flag = launched->child; flag != NULL; flag = flag->next) {
        const cJSON *own = cJSON_GetObjectItem(ours, flag->string);
        const char *value = own == NULL ? "absent" : cJSON_IsString(own) ? own->valuestring : "";
        gboolean is_open = strstr(value, ".sh:") != NULL;
        n_open += is_open && !changes_nothing(flag->string);
        ck_assert_msg(
            is_open || changes_nothing(flag->string) || g_str_equal(value, flag->valuestring),
            "%s is %.80s, not %.80s, in:\n%.3500s", flag->string, value, flag->valuestring, script);
    }
    for (const cJSON *flag = ours->child; flag != NULL; flag = flag->next)
        ck_assert_msg(cJSON_HasObjectItem(launched, flag->string) ||
                          changes_nothing(flag->string) || g_str_equal(flag->string, "--program"),
                      "bash has no %s in:\n%.3500s", flag->string, script);
    return n_open;
}
