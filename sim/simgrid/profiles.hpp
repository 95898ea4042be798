/* Changes the links and hosts of a loaded platform, by its faults and its profiles. */
#pragma once

#include "simgrid/s4u.h"

/* Applies what holds at time 0, and sets timers for the rest. */
void sim_start_profiles(const SimS4uSetup &setup);

/* Removes the timers, which would keep the clock running. */
void sim_stop_profiles();
