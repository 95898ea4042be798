/* The parts of the reader of PaddleNLP's arguments. */
#pragma once

#include "input/formats/format.h"

/* The degrees and the sharding stage, before dp is known. */
void sim_paddlenlp_read_layout(SimReader *reader);

/* The words of the *_parallel_config arguments, and what PaddleNLP refuses. */
void sim_paddlenlp_finish_layout(SimReader *reader);
