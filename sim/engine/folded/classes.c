/* Colour refinement. Items start with a 64-bit hash of what they are, and take in their
 * neighbours' colours until no class splits any more:
 *
 *   a link      the sum of weight x colour over the channels that cross it, which is its load;
 *   a group     the set of its members' colours and slots, and each channel's set of link colours,
 *               since it waits for the last member and moves at the pace of its slowest link;
 *   a rank      the colour of the group in each of its slots. */
#include "engine/folded/classes.h"

#include <string.h>

#include "core/draw.h"

typedef guint64 Colour;

/* An open-addressed table that numbers distinct colours. It is emptied for every group in every
 * round, which GHashTable is too slow for. */
typedef struct {
    Colour *cells; /* 0 is empty */
    guint *numbers;
    gsize mask;
    guint count;
    Colour sum; /* of the distinct colours */
} ColourSet;

typedef struct {
    const SimSchedule *schedule;
    const SimChannels *channels;
    SimClasses *classes;
    Colour *ranks, *groups, *links;
    ColourSet set;
} Refinement;

/* Never 0. */
static Colour mix(Colour a, Colour b)
{
    return sim_mix(a, b) | (1ULL << 63);
}

static Colour mix_double(Colour colour, double value)
{
    Colour bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return mix(colour, bits);
}

static gsize table_size(gsize n_colours)
{
    return (gsize)2 << g_bit_storage(n_colours);
}

static void empty_set(ColourSet *set, gsize n_colours)
{
    set->mask = table_size(n_colours) - 1;
    set->count = 0;
    set->sum = 0;
    memset(set->cells, 0, (set->mask + 1) * sizeof *set->cells);
}

static guint add_colour(ColourSet *set, Colour colour)
{
    gsize cell = colour & set->mask;
    while (set->cells[cell] != 0 && set->cells[cell] != colour)
        cell = (cell + 1) & set->mask;
    if (set->cells[cell] == 0) {
        set->cells[cell] = colour;
        set->numbers[cell] = set->count++;
        set->sum += colour;
    }
    return set->numbers[cell];
}

static const SimRoutedGroup *group_at(const Refinement *refinement, guint index)
{
    return &g_array_index(refinement->channels->groups, SimRoutedGroup, index);
}

static Colour mix_channel(Colour colour, const SimChannel *channel)
{
    const SimPatternCost *cost = &channel->cost;
    const double values[] = {cost->latency_s,     cost->near_latency_s,
                             cost->far_latency_s, cost->max_latency_s,
                             cost->s_per_byte,    channel->unshared_s_per_byte};
    for (gsize i = 0; i < G_N_ELEMENTS(values); i++)
        colour = mix_double(colour, values[i]);
    return mix(colour, channel->pattern);
}

static void set_initial_colours(const Refinement *refinement, const SimPlatform *platform)
{
    for (guint rank = 0; rank < refinement->classes->ranks.n_items; rank++) {
        SimPace pace = sim_platform_pace(platform, rank);
        Colour colour =
            mix(refinement->schedule->program_of_rank[rank], platform->places[rank].device);
        refinement->ranks[rank] = mix_double(colour + pace.seed, pace.slowdown);
    }
    for (guint link = 0; link < refinement->classes->links.n_items; link++)
        refinement->links[link] = mix_double(0, sim_platform_link(platform, link)->bytes_per_s);
    for (guint i = 0; i < refinement->classes->groups.n_items; i++) {
        const SimRoutedGroup *group = group_at(refinement, i);
        const SimGroupShape *shape = &group->shape;
        Colour colour =
            mix(mix(shape->n_members, shape->n_slices), mix(shape->ring_weight, shape->ring_steps));
        colour = mix(colour, mix(shape->n_domains, shape->n_rails));
        for (guint c = 0; c < group->n_channels; c++)
            colour =
                mix_channel(colour, sim_channel(refinement->channels, group->first_channel + c));
        refinement->groups[i] = colour;
    }
}

static void refine_group(Refinement *refinement, guint index)
{
    ColourSet *set = &refinement->set;
    guint n_members = 0;
    const SimMember *members = sim_schedule_members(refinement->schedule, index, &n_members);
    empty_set(set, n_members);
    for (guint i = 0; i < n_members; i++)
        add_colour(set, mix(refinement->ranks[members[i].rank], members[i].slot));
    Colour colour = mix(refinement->groups[index], set->sum);

    const SimRoutedGroup *group = group_at(refinement, index);
    for (guint c = 0; c < group->n_channels; c++) {
        const SimChannel *channel = sim_channel(refinement->channels, group->first_channel + c);
        const SimCrossing *crossings = sim_channel_crossings(refinement->channels, channel);
        empty_set(set, channel->n_crossings);
        for (guint i = 0; i < channel->n_crossings; i++)
            add_colour(set, refinement->links[crossings[i].link]);
        colour = mix(colour, set->sum);
    }
    refinement->groups[index] = colour;
}

static void add_group_to_neighbours(const Refinement *refinement, guint index)
{
    guint n_members = 0;
    const SimMember *members = sim_schedule_members(refinement->schedule, index, &n_members);
    for (guint i = 0; i < n_members; i++)
        refinement->ranks[members[i].rank] += mix(refinement->groups[index], members[i].slot);

    const SimRoutedGroup *group = group_at(refinement, index);
    for (guint c = 0; c < group->n_channels; c++) {
        const SimChannel *channel = sim_channel(refinement->channels, group->first_channel + c);
        const SimCrossing *crossings = sim_channel_crossings(refinement->channels, channel);
        Colour colour = mix(refinement->groups[index], channel->pattern);
        for (guint i = 0; i < channel->n_crossings; i++)
            refinement->links[crossings[i].link] += crossings[i].weight * colour;
    }
}

/* Hashes the sums in @colours again, and gives each distinct colour a class. */
static guint classify(Refinement *refinement, Colour *colours, SimPartition *partition)
{
    empty_set(&refinement->set, partition->n_items);
    partition->n_classes = 0;
    for (guint i = 0; i < partition->n_items; i++) {
        colours[i] = mix(colours[i], 0);
        partition->class_of[i] = add_colour(&refinement->set, colours[i]);
        if (partition->class_of[i] == partition->n_classes)
            partition->first_of[partition->n_classes++] = i;
    }
    return partition->n_classes;
}

static void refine(Refinement *refinement)
{
    SimClasses *classes = refinement->classes;
    for (guint n_before = G_MAXUINT, n_after = 0; n_after != n_before;) {
        for (guint i = 0; i < classes->groups.n_items; i++)
            refine_group(refinement, i);
        for (guint i = 0; i < classes->groups.n_items; i++)
            add_group_to_neighbours(refinement, i);
        n_before = n_after;
        n_after = classify(refinement, refinement->ranks, &classes->ranks) +
                  classify(refinement, refinement->groups, &classes->groups) +
                  classify(refinement, refinement->links, &classes->links);
    }
}

static SimPartition all_distinct(guint n_items)
{
    SimPartition partition = {n_items, n_items, g_new(guint, n_items), g_new(guint, n_items)};
    for (guint i = 0; i < n_items; i++)
        partition.class_of[i] = partition.first_of[i] = i;
    return partition;
}

SimClasses *sim_find_classes(const SimSchedule *schedule, const SimPlatform *platform,
                             const SimChannels *channels, gboolean folds)
{
    SimClasses *classes = g_new(SimClasses, 1);
    *classes = (SimClasses){all_distinct(schedule->n_ranks), all_distinct(channels->groups->len),
                            all_distinct(platform->links->len)};
    if (!folds)
        return classes;

    gsize n_cells =
        table_size(MAX(MAX(schedule->n_ranks, channels->groups->len), platform->links->len));
    g_autofree Colour *cells = g_new(Colour, n_cells);
    g_autofree guint *numbers = g_new(guint, n_cells);
    g_autofree Colour *ranks = g_new0(Colour, classes->ranks.n_items);
    g_autofree Colour *groups = g_new0(Colour, classes->groups.n_items);
    g_autofree Colour *links = g_new0(Colour, classes->links.n_items);
    Refinement refinement = {
        schedule, channels, classes, ranks, groups, links, {cells, .numbers = numbers}};
    set_initial_colours(&refinement, platform);
    refine(&refinement);
    return classes;
}

void sim_classes_free(SimClasses *classes)
{
    SimPartition *partitions[] = {&classes->ranks, &classes->groups, &classes->links};
    for (gsize i = 0; i < G_N_ELEMENTS(partitions); i++) {
        g_free(partitions[i]->class_of);
        g_free(partitions[i]->first_of);
    }
    g_free(classes);
}
