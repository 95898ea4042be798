// SimGrid's engine, set up the same way for every use.
#pragma once

#include <simgrid/s4u.hpp>
#include <simgrid/version.h>
#include <string>
#include <vector>

// SimGrid takes its settings from a command line, so it gets one of ours and never the user's.
// The engine is never freed: its process ends with it.
inline simgrid::s4u::Engine *sim_engine_new(std::vector<std::string> settings)
{
    settings.insert(settings.begin(), {"shardsim", "--log=root.thres:error", "--log=no_loc"});
    std::vector<char *> argv;
    argv.reserve(settings.size() + 1);
    for (std::string &setting : settings)
        argv.push_back(setting.data());
    int argc = static_cast<int>(argv.size());
    argv.push_back(nullptr);
    return new simgrid::s4u::Engine(&argc, argv.data());
}
