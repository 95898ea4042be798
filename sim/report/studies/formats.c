#include "report/studies/formats.h"

#include <math.h>

SimText sim_format_as(const char *format, double value)
{
    SimText text = {"-"};
    if (!isnan(value))
        g_ascii_formatd(text.text, sizeof text.text - 1, format, value);
    return text;
}

static SimText format_percent(const char *format, double share)
{
    SimText text = sim_format_as(format, 100 * share);
    if (!isnan(share))
        g_strlcat(text.text, "%", sizeof text.text);
    return text;
}

SimText sim_format_share(double share)
{
    return format_percent("%.1f", share);
}

SimText sim_format_change(double change)
{
    return format_percent("%+.1f", change);
}

SimText sim_format_whole(double count)
{
    return sim_format_as("%.0f", count);
}
