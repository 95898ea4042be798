#include "core/dispatch.h"

#include "core/integers.h"

const char *const sim_dispatcher_names[] = {"all-to-all", "all-gather", "deepep", "hybridep", NULL};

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

/* A place is spared if none of the experts of its j chosen groups is picked, and j is
 * hypergeometric. */
double sim_count_token_copies(const SimExpertChoice *choice, gint64 n_places)
{
    if (choice->is_in_turn)
        return count_copies_in_turn(choice, n_places);
    gint64 n_groups = MAX(choice->groups, 1);
    gint64 n_chosen = choice->groups > 0 ? choice->top_groups : 1;
    gint64 n_own = MAX(n_groups / n_places, 1);
    double n_open = (double)choice->experts * (double)n_chosen / (double)n_groups;
    double own_experts = (double)choice->experts / (double)n_places / (double)n_own;
    double spared = 0;
    double ways = 1; /* C(n_own, j), times the chance that a given j groups are chosen */
    for (gint64 j = 0; j <= MIN(n_own, n_chosen); j++) {
        spared += ways * chance_of_none((double)(n_groups - j), (double)(n_own - j), n_chosen - j) *
                  chance_of_none(n_open, (double)j * own_experts, choice->top_k);
        ways *= (double)(n_own - j) / (double)(j + 1) * (double)(n_chosen - j) /
                (double)MAX(n_groups - j, 1);
    }
    return (double)n_places * (1 - spared);
}
