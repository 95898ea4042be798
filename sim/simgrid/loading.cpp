#include "simgrid/loading.hpp"

#include <csignal>
#include <fstream>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>
#include <xbt/config.hpp>

namespace {

constexpr int max_loading_s = 120;
constexpr rlim_t max_loading_bytes = rlim_t{16} << 30;

void give_up(int /*signal*/)
{
    static const char words[] = "it takes over the limit of two minutes\n";
    _exit(write(STDERR_FILENO, words, sizeof words - 1) < 0);
}

// A short file can ask for a routing table of any size.
void limit_memory()
{
    rlim_t n_mapped_pages = 0;
    rlimit limit = {};
    if (std::ifstream("/proc/self/statm") >> n_mapped_pages && getrlimit(RLIMIT_AS, &limit) == 0) {
        limit.rlim_cur =
            std::min(limit.rlim_cur, n_mapped_pages * sysconf(_SC_PAGESIZE) + max_loading_bytes);
        setrlimit(RLIMIT_AS, &limit);
    }
}

// SimGrid reads only what has a path.
std::string find_path(const SimXmlSource &source)
{
    if (source.text == nullptr)
        return source.path;
    std::string path = "/proc/self/fd/" + std::to_string(memfd_create("platform", 0));
    std::ofstream(path) << source.text->str;
    return path;
}

// SimGrid takes its settings from a command line. Each line that it logs starts with a mark.
simgrid::s4u::Engine *start(const char *const *options)
{
    std::vector<std::string> words = {"shardsim", "--log=no_loc", "--log=xbt_cfg.thres:warning",
                                      ("--log=root.fmt:" SIM_LOG_MARK "%m%n"),
                                      "--cfg=contexts/stack-size:256"};
    for (; options != nullptr && *options != nullptr; options++)
        words.push_back(std::string("--cfg=") + *options);
    words.emplace_back("--cfg=contexts/nthreads:1");

    std::vector<char *> argv;
    argv.reserve(words.size() + 1);
    for (std::string &word : words)
        argv.push_back(word.data());
    argv.push_back(nullptr);
    int argc = static_cast<int>(words.size());
    return new simgrid::s4u::Engine(&argc, argv.data());
}

} // namespace

void sim_limit_time(int cpu_s)
{
    const itimerval timer = {{0, 0}, {cpu_s, 0}};
    (void)signal(SIGVTALRM, give_up);
    setitimer(ITIMER_VIRTUAL, &timer, nullptr);
}

// TCP's window and acknowledgements are off. A file's <config> overrides that, and @options
// override both. These defaults come after loading, where SimGrid's models set their own.
simgrid::s4u::Engine *sim_load_platform(const SimXmlSource &source, const char *const *options)
{
    limit_memory();
    sim_limit_time(max_loading_s);
    simgrid::s4u::Engine *engine = start(options);
    // Drawing the topology into a trace fails on SPLITDUPLEX links, and on zones without routes.
    simgrid::config::set_default<bool>("tracing/platform/topology", false);
    engine->load_platform(find_path(source));
    engine->seal_platform();
    simgrid::config::set_default<bool>("network/crosstraffic", false);
    simgrid::config::set_default<double>("network/TCP-gamma", 0);
    sim_limit_time(0);
    return engine;
}
