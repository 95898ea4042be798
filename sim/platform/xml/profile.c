/* A line is a time and a value. After STOCHASTIC the time is a delay since the line before, and
 * either may be a law with its parameters, as in "EXP 10 UNIFORM 1e9 2e9". */
#include "platform/xml/profile.h"

#include <math.h>
#include <string.h>

#include "core/error.h"
#include "core/units.h"

enum { MIN_DRAWN_EVENTS = 1000 }; /* of a stochastic loop, before its draws repeat */

static const double min_period_s = 1e-6;

typedef enum { FIXED, NORMAL, UNIFORM, EXPONENTIAL } Law;

static const struct {
    const char *name;
    Law law;
} laws[] = {{"DET", FIXED},       {"NORM", NORMAL},     {"NORMAL", NORMAL},
            {"GAUSS", NORMAL},    {"GAUSSIAN", NORMAL}, {"UNIF", UNIFORM},
            {"UNIFORM", UNIFORM}, {"EXP", EXPONENTIAL}, {"EXPONENTIAL", EXPONENTIAL}};

/* SimGrid's own examples also write -1 for down. */
static const struct {
    SimUnit unit;
    double least, most;
    const char *example;
} values[] = {
    [SIM_PROFILE_HOST_STATE] = {SIM_UNIT_NONE, -1, 1, "0 for down or 1 for up"},
    [SIM_PROFILE_SPEED] = {SIM_UNIT_NONE, 0, 1, "a share of the speed from 0 to 1"},
    [SIM_PROFILE_LINK_STATE] = {SIM_UNIT_NONE, -1, 1, "0 for down or 1 for up"},
    [SIM_PROFILE_BANDWIDTH] = {SIM_UNIT_BYTES_PER_S, 0, 1e21, "a rate such as 5e9 or 40Gbps"},
    [SIM_PROFILE_LATENCY] = {SIM_UNIT_SECONDS, 0, 1e3, "a latency such as 5e-6 or 5us"},
};

typedef struct {
    Law law;
    double parameters[2];
} Term;

typedef struct {
    Term time, value;
} Line;

typedef struct {
    SimProfile *profile;
    GArray *lines; /* Line */
    gboolean is_stochastic, loops;
    double pause_s; /* from the last line to the next round */
    double last_s;  /* the latest time so far, unless it is stochastic */
} Reading;

/* Moves @words past the term. The parameter of an exponential law is 1 over its mean. */
static gboolean read_term(const Reading *reading, char ***words, SimUnit unit, Term *term)
{
    for (gsize i = 0; **words != NULL && i < G_N_ELEMENTS(laws); i++) {
        if (g_str_equal(**words, laws[i].name)) {
            term->law = laws[i].law;
            ++*words;
            break;
        }
    }
    for (guint i = 0; i < (term->law == NORMAL || term->law == UNIFORM ? 2 : 1); i++, ++*words) {
        if (**words == NULL ||
            !sim_parse_quantity(**words, term->law == EXPONENTIAL ? SIM_UNIT_NONE : unit,
                                &term->parameters[i]))
            return FALSE;
    }
    return term->law == FIXED ||
           (reading->is_stochastic && (term->law != EXPONENTIAL || term->parameters[0] > 0));
}

static gboolean is_within(Term term, double least, double most)
{
    return term.law != FIXED || (term.parameters[0] >= least && term.parameters[0] <= most);
}

static gboolean read_event(Reading *reading, char **words, GError **error)
{
    SimProfileKind kind = reading->profile->kind;
    Line line = {0};
    if (!read_term(reading, &words, SIM_UNIT_SECONDS, &line.time) ||
        !read_term(reading, &words, values[kind].unit, &line.value) || *words != NULL ||
        !is_within(line.time, 0, INFINITY) ||
        !is_within(line.value, values[kind].least, values[kind].most))
        return sim_refuse(error, "is not valid; give a time such as 0.25 or 250ms, a space, and %s",
                          values[kind].example);
    if (!reading->is_stochastic && line.time.parameters[0] < reading->last_s)
        return sim_refuse(error, "is earlier than the line before; sort the lines by time");
    reading->last_s = line.time.parameters[0];
    g_array_append_val(reading->lines, line);
    return TRUE;
}

static gboolean read_line(Reading *reading, char **words, GError **error)
{
    gboolean is_period = g_str_equal(words[0], "PERIODICITY");
    guint n_words = g_strv_length(words);
    if (is_period || g_str_equal(words[0], "LOOPAFTER")) {
        double *time_s = is_period ? &reading->profile->period_s : &reading->pause_s;
        reading->loops = TRUE;
        return (n_words == 2 && sim_parse_quantity(words[1], SIM_UNIT_SECONDS, time_s) &&
                *time_s >= 0 && (*time_s > 0 || !is_period)) ||
               sim_refuse(error, "is not valid; give one positive time, such as 0.5 or 500ms");
    }
    if (g_str_equal(words[0], "STOCHASTIC") && reading->lines->len == 0 &&
        (n_words == 1 || (n_words == 2 && g_str_equal(words[1], "LOOP")))) {
        reading->is_stochastic = TRUE;
        reading->loops |= n_words == 2;
        return TRUE;
    }
    return read_event(reading, words, error);
}

static gboolean read_lines(Reading *reading, SimProfileText source, GError **error)
{
    g_auto(GStrv) lines = g_strsplit(source.text, "\n", -1);
    g_autoptr(GRegex) spaces = g_regex_new("\\s+", G_REGEX_RAW, 0, NULL);
    for (guint i = 0; lines[i] != NULL; i++) {
        char *line = g_strstrip(g_strdelimit(lines[i], "#", '\0'));
        if (*line == '\0' || *line == '%')
            continue;
        g_auto(GStrv) words = g_regex_split(spaces, line, 0);
        if (!read_line(reading, words, error)) {
            g_autofree char *shown = g_utf8_make_valid(line, (gssize)MIN(strlen(line), 60));
            g_prefix_error(error, "%s:%u: \"%s\" ", source.path, source.first_line + i, shown);
            return FALSE;
        }
    }
    return reading->lines->len > 0 ||
           sim_refuse(error, "%s: the profile is empty; give lines of a time and %s", source.path,
                      values[reading->profile->kind].example);
}

/* The normal law is by Box and Muller's transform. */
static double draw(GRand *rand, Term term)
{
    const double *p = term.parameters;
    if (term.law == FIXED)
        return p[0];
    double u = 1 - g_rand_double(rand);
    return term.law == UNIFORM ? p[0] + u * (p[1] - p[0])
           : term.law == EXPONENTIAL
               ? -log(u) / p[0]
               : p[0] + p[1] * sqrt(-2 * log(u)) * cos(2 * G_PI * g_rand_double(rand));
}

/* Returns the time of the last event. */
static double list_events(const Reading *reading, guint seed)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
    GArray *events = reading->profile->events;
    double time_s = 0;
    do {
        time_s += events->len > 0 ? reading->pause_s : 0;
        for (guint i = 0; i < reading->lines->len; i++) {
            Line line = g_array_index(reading->lines, Line, i);
            time_s = (reading->is_stochastic ? time_s : 0) + fmax(draw(rand, line.time), 0);
            double value =
                fmin(fmax(draw(rand, line.value), 0), values[reading->profile->kind].most);
            g_array_append_vals(events, &(SimProfileEvent){time_s, value}, 1);
        }
    } while (reading->is_stochastic && reading->loops && events->len < MIN_DRAWN_EVENTS);
    return time_s;
}

gboolean sim_profile_read(SimProfile *profile, SimProfileText source, GError **error)
{
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(Line));
    Reading reading = {profile, lines, .loops = profile->period_s > 0};
    if (!read_lines(&reading, source, error))
        return FALSE;
    if (profile->period_s > 0 && (reading.is_stochastic || reading.pause_s > 0))
        return sim_refuse(error,
                          "%s: a periodicity goes with neither LOOPAFTER nor STOCHASTIC; "
                          "keep one",
                          source.path);
    double last_s = list_events(&reading, source.seed);
    if (!reading.loops)
        return TRUE;
    profile->period_s = profile->period_s > 0 ? profile->period_s : last_s + reading.pause_s;
    double least_s = MAX(last_s, min_period_s * profile->events->len / lines->len);
    return profile->period_s >= least_s ||
           sim_refuse(error,
                      "%s: the profile repeats every %s; raise its PERIODICITY or LOOPAFTER, "
                      "so that a round takes at least %s",
                      source.path, sim_format_seconds(profile->period_s).text,
                      sim_format_seconds(least_s).text);
}
