/* Random workloads and platforms, all of them valid, as words for load_experiment(). */
#pragma once

#include "toys.h"

#define PICK(rand, ...)                                                                            \
    ((const guint[]){__VA_ARGS__})[g_rand_int_range(                                               \
        rand, 0, sizeof((const guint[]){__VA_ARGS__}) / sizeof(guint))]

/* Appends " @key=VALUE", with one of the @choices between bars; nothing for an empty one. */
void append_choice(GRand *rand, GString *words, const char *key, const char *choices);

/* random_families.c: a job of a denoiser, an encoder, a tower or a hybrid, described in @words.
 * Settings are drawn until they go together. */
SimExperiment *load_random_family(guint seed, GString *words);

/* Appends a model, a batch and a layout of at most @max_devices. Returns the device count. */
guint append_random_workload(GRand *rand, guint max_devices, GString *words);

/* Each appends a platform for @n_devices, writing any file that it names. */
void append_random_machine(GRand *rand, guint n_devices, GString *words);
void append_random_cluster(GRand *rand, guint n_devices, GString *words);

const char *pick_catalogue_name(GRand *rand, const char *folder);

void add_agreement_tests(TCase *tests, int first_seed, int n_seeds);
void add_conservation_tests(TCase *tests, int first_seed, int n_seeds);
void add_bound_tests(TCase *tests, int first_seed, int n_seeds);
