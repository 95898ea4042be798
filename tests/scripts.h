/* What the tests of launch scripts share. */
#pragma once

#include "support.h"

void add_ordinary_script_tests(TCase *tests);
void add_random_script_tests(TCase *tests);
void add_argument_table_tests(TCase *tests);

/* The flags that we read from the file "job.sh", or NULL with @error set. */
cJSON *read_job(GError **error);

/* The flags with which real bash starts pretrain_gpt.py from "job.sh", in a list with an object for
 * each start. Launchers and Python are functions that only print. @coins is for `coin NAME`, a
 * command that succeeds if NAME is in it. */
cJSON *launch_with_bash(const char *coins);

/* Gives how many of our values were open, and so could not be compared. Of the flags that change
 * nothing, @ours may lack some. */
int assert_same_flags(const cJSON *ours, const cJSON *launched);
