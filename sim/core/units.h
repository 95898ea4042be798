/* Quantities with units, as users type and read them. GB is 10^9 bytes and GiB 2^30. */
#pragma once

#include <glib.h>

typedef enum {
    SIM_UNIT_NONE,
    SIM_UNIT_BYTES,
    SIM_UNIT_BYTES_PER_S,
    SIM_UNIT_SECONDS,
    SIM_UNIT_WATTS,
    SIM_UNIT_FLOPS_PER_S,
} SimUnit;

/* A short string returned by value: sim_format(...).text lives until the end of the statement. */
typedef struct {
    char text[48];
} SimText;

/* Reads "80GiB", "400 Gbps" or "5us". A bare number is in the base unit. */
gboolean sim_parse_quantity(const char *text, SimUnit unit, double *value);

/* Reads the value of @option as a whole number from @min to @max. Where the option is absent,
 * @text is NULL and @count stays as it is. */
gboolean sim_parse_count(const char *option, const char *text, gint64 min, gint64 max,
                         gint64 *count, GError **error);

/* How a quantity in @unit is typed, for messages. */
const char *sim_unit_example(SimUnit unit);

/* About three digits, with the prefix that suits the value. */
SimText sim_format(double value, SimUnit unit);

static inline SimText sim_format_bytes(double size_bytes)
{
    return sim_format(size_bytes, SIM_UNIT_BYTES);
}

static inline SimText sim_format_seconds(double time_s)
{
    return sim_format(time_s, SIM_UNIT_SECONDS);
}

/* A whole number with thousands separators. */
SimText sim_format_count(double count);

/* The plural ending for @count things. */
static inline const char *sim_plural(double count)
{
    return count > 1 ? "s" : "";
}

/* The shortest text that reads back as exactly @value. */
SimText sim_format_exact(double value);
