/* Megatron's number types: of matmuls, weights, gradients and the optimizer's state. */
#include "input/frameworks/megatron.h"

static void read_recipe(SimReader *reader)
{
    static const SimTheirKey recipe = {
        THEIRS("--fp8-recipe", WORD, "fp8_recipe"),
        "delayed=delayed tensorwise=tensorwise blockwise=blockwise mxfp8= custom=~tensorwise"};
    if (sim_their(reader, "--fp8-format") == NULL ||
        !g_str_equal(sim_our_word(reader, "precision"), "fp8"))
        return;
    sim_format_map_key(reader, &recipe);
    if (g_ascii_strcasecmp(sim_their_word(reader, recipe.name, ""), "mxfp8") == 0)
        sim_reader_put(reader, "--fp8-format", "precision", "mxfp8");
    else
        sim_reader_default(reader, "fp8_recipe", "delayed");
}

static void read_quantized_parts(SimReader *reader)
{
    const char *dispatch = "--moe-dispatch-fwd-dtype";
    const struct {
        const char *name, *part;
        gboolean is_on;
    } rows[] = {
        {"--fp8-dot-product-attention", "attention",
         sim_their_flag(reader, "--fp8-dot-product-attention")},
        {"--fp8-output-proj", "head", sim_their_flag(reader, "--fp8-output-proj")},
        {dispatch, "dispatch", !g_str_equal(sim_their_word(reader, dispatch, "bf16"), "bf16")},
    };
    g_autoptr(cJSON) parts = cJSON_CreateArray();
    for (gsize i = 0; i < G_N_ELEMENTS(rows); i++) {
        if (!rows[i].is_on)
            continue;
        cJSON_AddItemToArray(parts, cJSON_CreateString(rows[i].part));
        sim_reader_put_value(reader, rows[i].name, "fp8_parts", parts);
    }
}

/* Its Adam rebuilds a master weight from the bf16 one and 16 more bits, unless weights are
 * quantized. */
static void read_precision_aware_optimizer(SimReader *reader)
{
    static const SimTheirKey moments = {THEIRS("--exp-avg-dtype", WORD, "optimizer_state_dtype"),
                                        "fp32= bf16=bf16 fp16=fp16 fp8=~bf16"};
    const char *name = "--use-precision-aware-optimizer";
    const char *first = sim_their_word(reader, moments.name, "fp32");
    const char *second = sim_their_word(reader, "--exp-avg-sq-dtype", "fp32");
    if (!sim_their_flag(reader, name)) {
        if (!g_str_equal(first, "fp32") || !g_str_equal(second, "fp32"))
            sim_reader_refuse(reader, name,
                              "Megatron needs it for moments that are not fp32; add it");
        return;
    }
    sim_format_map_key(reader, &moments);
    if (!g_str_equal(first, second))
        sim_reader_warn(reader, "--exp-avg-sq-dtype",
                        "moments of two types are not modelled; both count as %s", first);
    if (sim_their_flag(reader, "--bf16") && !sim_our_flag(reader, "fp8_param_gather") &&
        !sim_their_flag(reader, "--optimizer-cpu-offload"))
        sim_reader_warn(reader, name,
                        "its 16-bit remainders of master weights are not modelled; the real "
                        "optimizer needs 2 bytes a parameter less");
}

void sim_megatron_read_precision(SimReader *reader)
{
    if (sim_their_flag(reader, "--fp16") && sim_their_flag(reader, "--bf16"))
        sim_reader_refuse(reader, "--fp16", "--bf16 is given too; keep one");
    if (sim_their(reader, "--fp4-format") != NULL && sim_their(reader, "--fp8-format") != NULL)
        sim_reader_refuse(reader, "--fp4-format", "--fp8-format is given too; keep one");
    if (reader->sets_defaults && sim_reader_default(reader, "precision", "fp32"))
        sim_reader_note(reader, "--fp16, --bf16", "neither is given, so Megatron trains in fp32");
    if (sim_their_flag(reader, "--grad-reduce-in-bf16") &&
        sim_list_has("bf16 fp8 nvfp4", sim_our_word(reader, "precision")))
        sim_reader_put(reader, "--grad-reduce-in-bf16", "grad_dtype", "bf16");
    if (g_str_equal(sim_their_word(reader, "--optimizer", ""), "dist_muon"))
        sim_reader_put(reader, "--optimizer", "parallel.zero", "1");
    read_recipe(reader);
    read_quantized_parts(reader);
    read_precision_aware_optimizer(reader);
}
