/* The parts of the reader of Megatron-LM's flags. megatron_flags.c has its tables. */
#pragma once

#include "input/formats/format.h"

void sim_megatron_translate(SimReader *reader);
void sim_megatron_finish(SimReader *reader);

/* Decides, before any flag is translated, whether the flags or another source give the model. */
void sim_megatron_claim_model(SimReader *reader);
void sim_megatron_read_model(SimReader *reader);
void sim_megatron_read_experts(SimReader *reader);

/* Whether the flags give a pattern of layers. */
gboolean sim_megatron_is_hybrid(const SimReader *reader);

/* Returns whether it has listed each layer's blocks. */
gboolean sim_megatron_read_layers(SimReader *reader);

/* A frequency is a @period, or a list with a 0 or a 1 for each layer. Gives the list, if it is one,
 * which the caller frees. */
char *sim_megatron_read_frequency(SimReader *reader, const char *name, gint64 *period);

/* Cuts the stages where @layout has a |. Each of @letters in it is a layer. */
void sim_megatron_put_stages(SimReader *reader, const char *name, const char *layout,
                             const char *letters);

void sim_megatron_read_pipeline(SimReader *reader);
void sim_megatron_read_precision(SimReader *reader);
void sim_megatron_read_recompute(SimReader *reader);
void sim_megatron_read_graphs(SimReader *reader);

/* Writes out the repeats in the value of @name: "[0]*2+[1]" is "001", and "E(t|)*2L" is "Et|t|L".
 * Refuses, and gives NULL, if it has letters outside @alphabet. The caller frees the result. */
char *sim_megatron_expand(SimReader *reader, const char *name, const char *alphabet);
gint64 sim_megatron_count(const char *expanded, char letter);
