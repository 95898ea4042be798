#include "core/dispatch.h"

#include "core/integers.h"

const char *const sim_dispatcher_names[] = {"all-to-all", "all-gather", "deepep",
                                            "deepepv2",   "hybridep",   NULL};

/* C(n - m, k) / C(n, k): the chance that k of n things include none of a given m. */
static double chance_of_none(double n, double m, gint64 k)
{
    double chance = 1;
    for (gint64 i = 0; i < k; i++)
        chance *= MAX(n - m - (double)i, 0) / (n - (double)i);
    return chance;
}

/* Runs of k experts start at multiples of g = gcd(k, experts in a place), and so cross the end of a
 * place (k - g) / experts in a place times on average. */
static double count_copies_in_turn(const SimExpertChoice *choice, gint64 n_places)
{
    gint64 n_own = MAX(choice->experts / n_places, 1);
    double n_crossed = (double)(choice->top_k - sim_gcd(choice->top_k, n_own)) / (double)n_own;
    return MIN(1 + n_crossed, (double)n_places);
}

/* A router picks experts by falling score. Once those lie in top_groups groups, it passes over the
 * experts of all others. The state is how many groups are open, and whether the place's own is
 * among them though none of its experts was picked. */
static double chance_of_none_in_top_groups(const SimExpertChoice *choice, double n_own)
{
    double group_size = (double)choice->experts / (double)choice->groups;
    double n_own_group = MAX(group_size, n_own);
    double chances[SIM_MAX_TOP_GROUPS + 2][2] = {{1}};
    for (gint64 pick = 0; pick < choice->top_k; pick++) {
        for (gint64 n_open = MIN(pick, choice->top_groups); n_open >= 0; n_open--) {
            gboolean is_full = n_open == choice->top_groups;
            double n_in_open = (double)n_open * group_size - (double)pick;
            double n_allowed = is_full ? n_in_open : (double)(choice->experts - pick);
            for (guint has_own = 0; has_own < 2; has_own++) {
                double each = chances[n_open][has_own] / MAX(n_allowed, 1);
                double n_in_closed = n_allowed - n_in_open;
                chances[n_open][has_own] = each * MAX(n_in_open - has_own * n_own, 0);
                chances[n_open + 1][has_own] += each * MAX(n_in_closed - !has_own * n_own_group, 0);
                chances[n_open + 1][TRUE] += is_full || has_own ? 0 : each * (n_own_group - n_own);
            }
        }
    }
    double chance = 0;
    for (gint64 n_open = 0; n_open <= choice->top_groups; n_open++)
        chance += chances[n_open][FALSE] + chances[n_open][TRUE];
    return chance;
}

double sim_count_token_copies(const SimExpertChoice *choice, gint64 n_places)
{
    if (choice->is_in_turn)
        return count_copies_in_turn(choice, n_places);
    double n_own = (double)choice->experts / (double)n_places;
    double spared = choice->top_groups < MIN(choice->groups, choice->top_k)
                        ? chance_of_none_in_top_groups(choice, n_own)
                        : chance_of_none((double)choice->experts, n_own, choice->top_k);
    return (double)n_places * (1 - spared);
}
