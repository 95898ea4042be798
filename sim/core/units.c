#include "core/units.h"

#include <math.h>
#include <string.h>

#include "core/error.h"

typedef struct {
    SimUnit unit;
    const char *symbol;
    double scale;
} Symbol;

/* The first symbol of each unit is the one that is printed. */
static const Symbol symbols[] = {
    {SIM_UNIT_NONE, "", 1},
    {SIM_UNIT_BYTES, "B", 1},
    {SIM_UNIT_BYTES, "b", 1},
    {SIM_UNIT_BYTES_PER_S, "B/s", 1},
    {SIM_UNIT_BYTES_PER_S, "Bps", 1},
    {SIM_UNIT_BYTES_PER_S, "bps", 0.125},
    {SIM_UNIT_BYTES_PER_S, "b/s", 0.125},
    {SIM_UNIT_BYTES_PER_S, "bit/s", 0.125},
    {SIM_UNIT_SECONDS, "s", 1},
    {SIM_UNIT_SECONDS, "min", 60},
    {SIM_UNIT_SECONDS, "h", 3600},
    {SIM_UNIT_SECONDS, "d", 86400},
    {SIM_UNIT_WATTS, "W", 1},
    {SIM_UNIT_WATTS, "w", 1},
    {SIM_UNIT_FLOPS_PER_S, "FLOP/s", 1},
    {SIM_UNIT_FLOPS_PER_S, "FLOPS", 1},
    {SIM_UNIT_FLOPS_PER_S, "FLOPs", 1},
    {SIM_UNIT_FLOPS_PER_S, "Flops", 1},
    {SIM_UNIT_FLOPS_PER_S, "flops", 1},
    {SIM_UNIT_FLOPS_PER_S, "flop/s", 1},
    {SIM_UNIT_FLOPS_PER_S, "f", 1},
};

/* 0 if @prefix is none. Only times have prefixes below one, so "mb" is megabytes. */
static double prefix_scale(const char *prefix, SimUnit unit)
{
    if (*prefix == '\0')
        return 1;
    if (unit == SIM_UNIT_NONE)
        return 0;
    if (unit == SIM_UNIT_SECONDS) {
        if (g_str_equal(prefix, "u") || g_str_equal(prefix, "\u00b5") ||
            g_str_equal(prefix, "\u03bc"))
            return 1e-6;
        return g_str_equal(prefix, "m") ? 1e-3 : g_str_equal(prefix, "n") ? 1e-9 : 0;
    }
    static const char letters[] = "kmgtpe";
    const char *letter = strchr(letters, g_ascii_tolower(*prefix));
    gboolean is_binary = g_ascii_strcasecmp(prefix + 1, "i") == 0;
    if (letter == NULL || (prefix[1] != '\0' && !is_binary))
        return 0;
    return pow(is_binary ? 1024 : 1000, (double)(letter - letters + 1));
}

static double suffix_scale(const char *suffix, SimUnit unit)
{
    if (*suffix == '\0')
        return 1;
    if (unit == SIM_UNIT_BYTES && suffix[1] == '\0' && strchr("KMG", *suffix) != NULL)
        return prefix_scale((char[]){*suffix, 'i', '\0'}, unit); /* as nccl-tests reads 8G */
    if (g_ascii_islower(*suffix) && *suffix != 'k' && g_str_has_suffix(suffix + 1, "b/s"))
        return 0; /* who types gb/s may mean bits or bytes */

    for (gsize i = 0; i < G_N_ELEMENTS(symbols); i++) {
        if (symbols[i].unit != unit || !g_str_has_suffix(suffix, symbols[i].symbol))
            continue;
        g_autofree char *prefix = g_strndup(suffix, strlen(suffix) - strlen(symbols[i].symbol));
        return prefix_scale(prefix, unit) * symbols[i].scale;
    }
    return 0;
}

gboolean sim_parse_quantity(const char *text, SimUnit unit, double *value)
{
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    if (end == text || strcspn(text, "xX") < (gsize)(end - text)) /* not hexadecimal */
        return FALSE;
    if (g_str_has_prefix(end, "\u00a0") || g_str_has_prefix(end, "\u202f"))
        end = g_utf8_next_char(end);
    g_autofree char *suffix = g_strstrip(g_strdup(end));
    double scale = suffix_scale(suffix, unit);
    *value = number * scale;
    return scale > 0 && isfinite(*value);
}

gboolean sim_parse_count(const char *option, const char *text, gint64 min, gint64 max,
                         gint64 *count, GError **error)
{
    if (text == NULL)
        return TRUE;
    double number = 0;
    if (!sim_parse_quantity(text, SIM_UNIT_NONE, &number) || number != floor(number) ||
        number < (double)min || number > (double)max)
        return sim_refuse(error, "%s: \"%s\" is not valid; give a whole number from %s to %s",
                          option, text, sim_format_count((double)min).text,
                          sim_format_count((double)max).text);
    *count = (gint64)number;
    return TRUE;
}

const char *sim_unit_example(SimUnit unit)
{
    static const char *const examples[] = {
        [SIM_UNIT_NONE] = "a number",
        [SIM_UNIT_BYTES] = "a size such as 80GB or 95GiB",
        [SIM_UNIT_BYTES_PER_S] = "a rate such as 400Gbps or 50GB/s",
        [SIM_UNIT_SECONDS] = "a time such as 5us",
        [SIM_UNIT_WATTS] = "a power such as 500W",
        [SIM_UNIT_FLOPS_PER_S] = "a rate such as 989TFLOPS",
    };
    return examples[unit];
}

SimText sim_format(double value, SimUnit unit)
{
    static const char *const prefixes[] = {"n", "u", "m", "", "k", "M", "G", "T", "P", "E"};
    const int plain = 3;
    int lowest = unit == SIM_UNIT_SECONDS ? 0 : plain;
    int highest = unit == SIM_UNIT_SECONDS || unit == SIM_UNIT_NONE ? plain : 9;

    int prefix = plain;
    for (; prefix < highest && value >= 999.5; prefix++)
        value /= 1000;
    for (; prefix > lowest && value > 0 && value < 0.9995; prefix--)
        value *= 1000;

    const Symbol *symbol = symbols;
    while (symbol->unit != unit)
        symbol++;
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    const char *format = value == floor(value) || value >= 99.95 ? "%.0f"
                         : value >= 9.995                        ? "%.1f"
                                                                 : "%.2f";
    g_ascii_formatd(digits, sizeof digits, unit == SIM_UNIT_NONE ? "%.6g" : format, value);

    SimText result;
    g_snprintf(result.text, sizeof result.text, "%s%s%s%s", digits,
               unit == SIM_UNIT_NONE ? "" : " ", prefixes[prefix], symbol->symbol);
    return result;
}

SimText sim_format_count(double count)
{
    char digits[32];
    g_ascii_formatd(digits, sizeof digits, "%.0f", count);

    SimText result = {""};
    char *out = result.text;
    for (gsize i = 0, n_digits = strlen(digits); i < n_digits; i++) {
        if (i > 0 && (n_digits - i) % 3 == 0)
            *out++ = ',';
        *out++ = digits[i];
    }
    return result;
}

SimText sim_format_exact(double value)
{
    SimText result;
    g_ascii_formatd(result.text, sizeof result.text, "%.15g", value);
    if (g_ascii_strtod(result.text, NULL) != value)
        g_ascii_formatd(result.text, sizeof result.text, "%.17g", value);
    return result;
}
