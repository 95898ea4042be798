/* A whole training run: its steps, checkpoints, failures and cost. */
#pragma once

#include "study/experiment.h"

/* Times are expected values, and infinite if the job fails too often to get anywhere. */
typedef struct {
    double n_steps;
    double checkpoint_bytes, checkpoint_s; /* the time is 0 without a bandwidth */
    double mtbf_s;                         /* of the job; 0 without failures */
    double interval_steps;                 /* between checkpoints; 0 without any */
    double best_interval_steps;            /* 0 without failures */
    double n_failures;
    double useful_s, saving_s, lost_s, total_s; /* the first three add up to the last */
    double goodput, device_hours;
    double cost; /* 0 without a price */
} SimTrainingRun;

/* Refuses training keys that lack another, and notes what is assumed. */
gboolean sim_training_check(const SimWorkload *workload, GError **error);

/* One copy of the weights and of the optimizer's state. */
double sim_checkpoint_bytes(const SimExperiment *experiment);

/* The workload must have training.tokens. */
SimTrainingRun sim_training_run(const SimExperiment *experiment, double step_s);
