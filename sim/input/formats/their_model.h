/* Finds the model that another program's file names, and puts its shape into our settings. */
#pragma once

#include "input/formats/reader.h"

/* Their @key has a folder or a hub name, for which @name stands in unless it is NULL. A model from
 * another source wins. One that is not found is reported as missing. */
void sim_reader_read_model(SimReader *reader, const char *key, const char *name);
