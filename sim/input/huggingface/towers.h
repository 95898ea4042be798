/* The config.json of an encoder alone, and the towers in that of a multimodal model. */
#pragma once

#include "input/huggingface/reader.h"

/* Each reads all that its families define. */
void sim_hf_read_bert(SimHfReader *reader);
void sim_hf_read_vit(SimHfReader *reader);
void sim_hf_read_whisper(SimHfReader *reader);

/* Gives model.audio the encoder that Whisper's keys describe. */
void sim_hf_read_whisper_encoder(SimHfReader *reader);

/* Gives @config, the flat keys of @file, what a multimodal file may leave out of its text model. */
void sim_hf_add_text_defaults(cJSON *config, const cJSON *file);

/* Adds the tower of @file to the reader's model, and takes its config out of the reader's. One of
 * an unknown type stays there. */
void sim_hf_read_tower(SimHfReader *reader, const cJSON *file);
