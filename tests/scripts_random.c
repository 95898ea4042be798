/* Generated scripts against real bash. SHARDSIM_FIRST_SEED and SHARDSIM_SEEDS widen the search. */
#include "scripts.h"

enum { N_SEEDS = 80 };

/* In a rule, @ and a letter stand for one of the choices of that letter, which lie between "¦".
 * @d is the depth, which keeps the counters of nested loops apart. */
static const struct {
    char letter;
    const char *choices;
} grammar[] = {
    {'v', "A¦B¦C¦D"},
    {'n', "0¦1¦2¦3¦4¦8¦16"},
    {'w', "small¦large¦7b¦13b¦a.b.c¦x_y"},
    {'f', "--swiglu¦--bf16¦--sequence-parallel¦--kv-channels @n¦--ffn-hidden-size $@v¦--load x@n¦"
          "--lr=@n¦--num-experts=$((@e))"},
    {'e',
     "@n¦@v¦$@v¦@e + @e¦@e*@e¦@e - @n¦(@e) / 2¦(@e) % 5¦(@e)¦@e < @e¦@e == @n¦(@e ? @e : @e)¦"
     "(@e && @e)¦(@e || @v++)¦2 ** @n¦(@e << 1)¦!@v¦${#L[@@]}¦${#S}¦N[1]¦(@e & 6 | 1)¦0x1@n¦010"},
    {'x', "@n¦$@v¦\"${@v}\"¦$((@e))¦$(( @e ))¦${U:-@n}¦${@v:-@n}¦${E:-$@v}¦1${E-@n}¦$(echo $@v)¦"
          "`expr $@v + @n`¦$(expr $@v \\* 2)¦$[@v+1]¦${N[@v & 1]}¦${N[-1]}¦${M[k]}¦$(g @n)¦'@n'¦"
          "2${S:+@n}¦$(printf %d $@v)¦$(echo a b | wc -w)¦${!R}"},
    {'s', "@w¦\"@w\"¦${S%.*}¦${S##*.}¦${S/b/c}¦${S//[ab]/z}¦${S^^}¦${S,,}¦s${S:1:3}¦${S#?}q¦@w$@v¦"
          "\"${U:-@w}\"¦${S: -2}k"},
    {'t', "[ $@v -gt @n ]¦[ \"$@v\" = @n ]¦[[ $S == @w ]]¦[[ $S == *b* ]]¦(( @e ))¦[ -z \"$U\" ]¦"
          "[ -n \"$S\" ]¦! [ $@v -le @n ]¦@t && @t¦@t || @t¦[[ @v -ne @n && ! $S != \"@w\" ]]¦true¦"
          "false¦test $@v != $@v¦[ $@v -eq @n -o $@v -lt @n ]¦[[ $S =~ ^[0-9]+b$ ]]¦[ -n $U ]¦"
          "[[ -v @v ]]¦[ \"x$E\" = x ]¦{ @t; }¦@o¦@o¦@o¦@o¦@o"},
    {'c', "@v=@x¦@v=@x¦S=@s¦export @v=@x¦((@v += @e))¦((@v++))¦let \"@v = @e\"¦T=\"$T @f\"¦"
          "T+=\" @f\"¦L+=(@f)¦L=(@f \"${L[@@]}\")¦N[@v & 1]=@x¦M[k]=@x¦: ${E:=@n}¦E=¦"
          "unset @v; A=${A-5} B=${B-6} C=${C:-7} D=${D:-8}¦( @v=@x )¦@v=@x true¦echo @x | cat¦"
          "eval \"@v=\\$@v\"¦source ./site.sh¦@t && @v=@x¦@t || S=@s¦@t && @v=@x || @v=@x¦"
          "@v=@x # --fp16\n:¦@t; @v=$?¦set -- @x @x; shift; @v=$1¦read A B <<< \"@n @n\"¦"
          "cat <<END >notes\n@v=@x\nEND\n:¦@b¦@b¦@b¦@b¦@b¦@b¦@b¦@b¦@b¦@b¦@h¦@h¦@h"},
    {'l', "@c¦@c; @c¦@c\n@c"},
    {'b', "if @t; then @l\nfi¦if @t\nthen @l\nelse @l\nfi¦if @t; then @l\nelif @t; then @l\nelse "
          "@l\nfi¦"
          "case $S in small|large) @l\n;; *b) @l\n;; *) @l\nesac¦"
          "case $@v in\n1) @l\n;&\n[2-4]) @l\n;;&\n(8|4) @l\n;;\nesac¦for @v in @x @x; do @j\ndone¦"
          "for i@d in {1..3}; do ((@v += i@d)); @j\ndone¦for x in $(seq @n); do @v=$x; done¦"
          "for ((i@d = 0; i@d < 2; i@d++)); do @j\ndone¦{ @l\n}¦"
          "i@d=0; while [ $i@d -lt 2 ]; do i@d=$((i@d + 1)); @j\ndone¦"
          "i@d=2; until ((i@d-- == 0)); do @j\ndone¦if @t; then @t && exit 1; fi"},
    {'j', "@l¦@l\n@t && break; @l¦@t && continue; @l"},
    {'r', "@l¦local @v=$1; @l¦@v=$1; @t && return 3; @l¦local S=@w; @t || return; @l"},
    {'L', "torchrun --nnodes=1 --nproc_per_node 8 @p¦python -u @p¦CMD=\"python @q\"; $CMD¦"
          "CMD=\"python @q\"; eval $CMD 2>&1 | cat¦export CMD=\"python @q\"; bash -c '$CMD'¦"
          "main() { python @p \"$@@\"; }; main --seq-length @x"},
    {'q', "pretrain_gpt.py --micro-batch-size $A --num-layers $B $T --hidden-size=$C ${L[*]}"},
    {'p',
     "pretrain_gpt.py --micro-batch-size $A --num-layers \"$B\" \\\n $T --hidden-size=$C "
     "\"${L[@@]}\" --vocab-size $D --tokenizer-type \"$S\" --seq-length ${N[0]}${N[1]}${M[k]}"},
};

typedef struct {
    GRand *rand;
    GString *text;
    gboolean has_coins;
    gboolean is_in_function;
} Writer;

static const char *choices_of(const Writer *writer, char letter)
{
    if (letter == 'o')
        return writer->has_coins ? "coin p¦coin q¦[ \"$(coin p && echo y)\" = y ]" : "[ $@v ]";
    if (letter == 'h')
        return writer->is_in_function ? "@v=@x" : "f @x¦f @x || @v=$?";
    gsize i = 0;
    while (grammar[i].letter != letter)
        i++;
    return grammar[i].choices;
}

/* Deep down, the first choices are taken, which end. */
static void write_rule(const Writer *writer, const char *rule, int depth, int loop_depth)
{
    for (const char *at = rule; *at != '\0'; at++) {
        if (*at != '@' || *++at == '@') {
            g_string_append_c(writer->text, *at);
        } else if (*at == 'd') {
            g_string_append_printf(writer->text, "%d%s", loop_depth,
                                   writer->is_in_function ? "f" : "");
        } else {
            g_auto(GStrv) choices = g_strsplit(choices_of(writer, *at), "¦", -1);
            int count = (int)g_strv_length(choices);
            count = depth > 5 && strchr("etcl", *at) != NULL ? MIN(count, 3) : count;
            write_rule(writer, choices[g_rand_int_range(writer->rand, 0, count)], depth + 1,
                       loop_depth + (*at == 'b'));
        }
    }
}

static void write_script(guint32 seed, gboolean has_coins)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
    g_autoptr(GString) text = g_string_new("");
    Writer writer = {rand, text, has_coins, TRUE};
    write_rule(
        &writer,
        "A=@n B=@n; C=@n\nD=@n S=@w E= T= R=@v\nL=() N=(@n @n)\ndeclare -A M=([k]=@n [j]=1)\n"
        "g() { echo $(($1 + @v)); }\nfunction f {\n@r\n}\n",
        2, 0);
    writer.is_in_function = FALSE;
    write_rule(&writer, "@l\n@l\n@l\n@L\n", 0, 0);
    write_file("job.sh", "%s", text->str);
    write_file("site.sh", "B=$((A + 1))\n[ $B -gt 2 ] && return\nC=3\n");
}

static guint32 setting(const char *name, guint32 fallback)
{
    return g_getenv(name) != NULL ? (guint32)g_ascii_strtoull(g_getenv(name), NULL, 10) : fallback;
}

START_TEST(test_script_of_known_values_gives_what_bash_launches)
{
    guint32 n_seeds = setting("SHARDSIM_SEEDS", N_SEEDS);
    guint32 n_compared = 0;
    for (guint32 i = 0; i < n_seeds; i++) {
        write_script(setting("SHARDSIM_FIRST_SEED", 0) + i, FALSE);
        g_autofree char *script = read_file("job.sh");
        g_autoptr(GError) error = NULL;
        g_autoptr(cJSON) ours = read_job(&error);
        g_autoptr(cJSON) launches = launch_with_bash("");
        if (launches->child == NULL &&
            (strstr(script, "-z \"$U") != NULL || strstr(script, "-n $U") != NULL))
            continue; /* if it exits for want of U, we take U as given */
        ck_assert_msg((ours == NULL) == (launches->child == NULL), "%s, for:\n%.3500s",
                      error != NULL ? error->message : "bash launches nothing", script);
        if (ours == NULL)
            continue;
        ck_assert_msg(assert_same_flags(ours, launches->child) == 0, "open values in:\n%.3500s",
                      script);
        n_compared++;
    }
    ck_assert_uint_gt(n_compared, n_seeds / 2);
}
END_TEST

/* Whatever we give as known must hold however the unknown commands turn out. */
START_TEST(test_script_with_unknown_tests_is_right_or_refused)
{
    static const char *const tosses[] = {"", "p", "q", "pq"};
    guint32 n_seeds = setting("SHARDSIM_SEEDS", N_SEEDS);
    guint32 n_known = 0;
    guint32 n_open = 0;
    for (guint32 i = 0; i < n_seeds; i++) {
        write_script(setting("SHARDSIM_FIRST_SEED", 0) + i, TRUE);
        g_autoptr(GError) error = NULL;
        g_autoptr(cJSON) ours = read_job(&error);
        int n_open_values = ours == NULL;
        if (ours == NULL)
            assert_contains(error->message, ".sh:");
        for (gsize j = 0; ours != NULL && j < G_N_ELEMENTS(tosses); j++) {
            g_autoptr(cJSON) launches = launch_with_bash(tosses[j]);
            if (launches->child != NULL)
                n_open_values += assert_same_flags(ours, launches->child);
        }
        n_known += n_open_values == 0;
        n_open += n_open_values > 0;
    }
    ck_assert_uint_gt(n_known, n_seeds / 4);
    ck_assert_uint_gt(n_open, n_seeds / 20);
}
END_TEST

void add_random_script_tests(TCase *tests)
{
    tcase_add_test(tests, test_script_of_known_values_gives_what_bash_launches);
    tcase_add_test(tests, test_script_with_unknown_tests_is_right_or_refused);
}
