/* A cluster's own files: nvidia-smi's matrix, Slurm's topology.conf, node lists and host files. The
 * machine has no latencies, 18 NVLinks of 25 GB/s on a GPU, and NICs of 50 GB/s. */
#include <glib/gstdio.h>

#include "input/formats/host_list.h"
#include "toys.h"

#define MACHINE "platform=machine.json "
#define ONE_GPU_NODES MACHINE "platform.node_devices=1 "

static void write_machine(void)
{
    write_json("machine.json",
               "{'device': {'flops': 1e14, 'host_bandwidth': 60e9}, 'switch': {'devices': 8, "
               "'bandwidth': 450e9}, 'node': {'devices': 8, 'bandwidth': 400e9}, 'spine': "
               "{'nodes_per_leaf': 4}}");
}

static void assert_json(const cJSON *root, const char *path, const char *expected)
{
    g_autofree char *text = cJSON_PrintUnformatted(json_at(root, path));
    ck_assert_str_eq(text, expected);
}

/* The names of the links from one rank to another, between spaces. */
static void assert_route(SimPlatform *platform, guint from, guint to, const char *expected)
{
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(SimEdge));
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(guint));
    g_array_append_vals(edges, &(SimEdge){from, to, 1}, 1);
    ck_assert(sim_platform_route(platform, edges, &(SimRoutes){links, ends}, NULL));
    g_autoptr(GString) names = g_string_new("");
    for (guint i = 0; i < links->len; i++) {
        g_autofree char *name = sim_platform_link_name(
            platform, sim_platform_link(platform, g_array_index(links, guint, i))->number);
        g_string_append_printf(names, "%s%s", i > 0 ? " " : "", name);
    }
    ck_assert_str_eq(names->str, expected);
}

/* Each rank sends to the next, so the slowest hop sets the rate. */
static void assert_ring_rate(SimPlatform *platform, double bytes_per_s)
{
    assert_close(time_collective_s(platform, SIM_SENDRECV, 1e9), 1e9 / bytes_per_s, 1e-6);
    sim_platform_free(platform);
}

static const char *const host_lists[][2] = {
    {"n[001-003,7]", "n001 n002 n003 n7"},
    {"m[1-2]x[0-1],login", "m1x0 m1x1 m2x0 m2x1 login"},
    {"n[08-10]-ib, n[9-10]\n", "n08-ib n09-ib n10-ib n9 n10"},
};

START_TEST(test_host_lists_expand_in_order)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    ck_assert(sim_host_list_expand(host_lists[_i][0], names, NULL));
    g_ptr_array_add(names, NULL);
    g_autofree char *joined = g_strjoinv(" ", (char **)names->pdata);
    ck_assert_str_eq(joined, host_lists[_i][1]);
}
END_TEST

/* Two bridged pairs. The first shares a PCIe switch and its NIC; the second has a NIC each, and one
 * to spare. */
static const char pairs[] =
    "\tGPU0\tGPU1\tGPU2\tGPU3\tNIC0\tNIC1\tNIC2\tNIC3\tCPU Affinity\tNUMA Affinity\n"
    "GPU0\t X \tNV4\tSYS\tSYS\tSYS\tSYS\tSYS\tPXB\t0-7,16-23\t0\n"
    "GPU1\tNV4\t X \tSYS\tSYS\tSYS\tSYS\tSYS\tPXB\t0-7,16-23\t0\n"
    "GPU2\tSYS\tSYS\t X \tNV4\tNODE\tPIX\tNODE\tSYS\t8-15\t1\n"
    "GPU3\tSYS\tSYS\tNV4\t X \tPIX\tNODE\tNODE\tSYS\t8-15\t1\n"
    "NIC0\tSYS\tSYS\tNODE\tPIX\t X \tNODE\tNODE\tSYS\n";

static const struct {
    const char *before, *old, *new, *after;
} pastes[] = {
    {"", "", "", ""},
    {"me@n1:~$ nvidia-smi topo -m\n", "\t", "    ", "\nLegend:\n\n  X    = Self\n"},
    {"", "\n", "\r\n", ""},
    {"\t\x1b[4m", "\tGPU0", "GPU0", ""},
    {"", "NUMA Affinity", "NUMA Affinity\x1b[0m", ""},
    {"[4m", "\tGPU0", "GPU0", ""},
    {"", "\tGPU0", "GPU0", ""},
    {"", "NIC", "mlx5_", ""},
    {"0: ", "\n", "\n0: ", ""},
    {"", "\n", "\n\n", ""},
    {"", "\t", "\u00a0 ", ""},
    {"", "SYS", "SOC", ""},
};

START_TEST(test_a_matrix_reads_the_same_however_it_is_pasted)
{
    g_autoptr(GString) text = g_string_new(pairs);
    g_string_replace(text, pastes[_i].old, pastes[_i].new, 0);
    write_file("topo.txt", "%s%s%s", pastes[_i].before, text->str, pastes[_i].after);
    g_autoptr(cJSON) result = run_for_json("calibrate topo.txt -o out.xml");
    assert_json(result, "node_topology",
                "{\"file\":\"topo.txt\",\"gpus\":4,\"nvlink_groups\":[[0,1],[2,3]],"
                "\"nvlinks_between_peers\":[4],\"scale_up\":\"pairs\","
                "\"scale_up_bytes_per_s\":100000000000,\"nics\":4,\"nics_used\":3,"
                "\"cpu_affinity_groups\":2,\"nic_groups\":[[0,1]],\"pcie_switch_groups\":[[0,1]],"
                "\"socket_groups\":[[0,1],[2,3]]}");
    g_autofree char *remarks = json_remarks(result);
    assert_contains(remarks, "dgx-h100 is assumed");
    assert_contains(remarks, "leaves 1 of the 4 unused");
}
END_TEST

START_TEST(test_routes_follow_the_matrix)
{
    write_machine();
    write_file("topo.txt", "%s", pairs);
    g_autoptr(SimPlatform) platform = open_platform(8, MACHINE "platform.node_topology=topo.txt");
    assert_route(platform, 0, 1, "peer0-1_node0_UP");
    assert_route(platform, 1, 2,
                 "pcie1_UP pcie_switch0_UP socket0_UP memory0 memory0 socket1_DOWN "
                 "pcie_switch1_DOWN pcie2_DOWN");
    assert_route(platform, 1, 4, "pcie1_UP nic0_UP nic3_DOWN pcie4_DOWN");
    assert_route(platform, 3, 7, "pcie3_UP nic2_UP nic5_DOWN pcie7_DOWN");
}
END_TEST

static void write_even_matrix(guint n_gpus, guint n_links)
{
    g_autoptr(GString) text = g_string_new("");
    for (guint gpu = 0; gpu < n_gpus; gpu++)
        g_string_append_printf(text, " GPU%u", gpu);
    for (guint gpu = 0; gpu < n_gpus; gpu++) {
        g_string_append_printf(text, "\nGPU%u", gpu);
        for (guint peer = 0; peer < n_gpus; peer++)
            g_string_append_printf(text, peer == gpu ? " X" : " NV%u", n_links);
    }
    write_file("topo.txt", "%s", text->str);
}

static const struct {
    guint n_gpus, n_links;
    const char *options, *based_on, *scale_up;
    double bytes_per_s;
} even_nodes[] = {
    {8, 18, "", "dgx-h100", "switch", 18 * 25e9},
    {8, 18, "--platform dgx-b200", "dgx-b200", "switch", 18 * 50e9},
    {8, 12, "", "dgx-a100-80gb", "switch", 12 * 25e9},
    {8, 8, "--platform dgx-h100", "dgx-h100", "switch", 8 * 25e9},
    {4, 18, "", "dgx-h100", "switch", 18 * 25e9},
    {4, 6, "", "dgx-h100", "mesh", 3 * 6 * 25e9},
    {4, 4, "", "dgx-a100-80gb", "mesh", 3 * 4 * 25e9},
};

START_TEST(test_a_switch_is_told_from_direct_links)
{
    write_even_matrix(even_nodes[_i].n_gpus, even_nodes[_i].n_links);
    g_autoptr(cJSON) result =
        run_for_json("calibrate topo.txt -o out.xml %s", even_nodes[_i].options);
    ck_assert_str_eq(json_text(result, "based_on"), even_nodes[_i].based_on);
    ck_assert_str_eq(json_text(result, "node_topology.scale_up"), even_nodes[_i].scale_up);
    assert_close(json_number(result, "node_topology.scale_up_bytes_per_s"),
                 even_nodes[_i].bytes_per_s, 1e-9);
    g_autofree char *remarks = json_remarks(result);
    assert_contains(remarks, "lists no NIC");
}
END_TEST

START_TEST(test_a_peer_gets_the_links_of_its_cell)
{
    write_machine();
    for (guint n_links = 6; n_links <= 18; n_links += 12) {
        write_even_matrix(4, n_links);
        assert_ring_rate(open_platform(4, MACHINE "platform.node_topology=topo.txt"),
                         n_links * 25e9);
    }
}
END_TEST

static const char three_levels[] = "SwitchName=a Nodes=a[1-4]\n"
                                   "SwitchName=c Nodes=c[1-3]\n"
                                   "SwitchName=b Nodes=b[1-2]\n"
                                   "SwitchName=top Switches=left,right\n"
                                   "SwitchName=left Switches=a,b\n"
                                   "SwitchName=right Switches=c\n";

static const struct {
    const char *text, *sizes;
    double n_levels, n_nodes;
    const char *remark;
} trees[] = {
    {three_levels, "[4,3,2]", 3, 9, "does not show rails"},
    {"# ours\r\nswitchname = s0 NODES=n[1-2],\\\r\n   n7 LinkSpeed=100 # rack 1\r\n"
     "SwitchName=s1 \\\n  Nodes=\"n[3-4]\"\n\nSwitchName=top Switches=s[0-1]",
     "[3,2]", 2, 5, "LinkSpeed has no unit"},
    {"SwitchName=s0 Nodes=n[1-3]\nSwitchName=s1 Nodes=n[3-4]\n", "[3,2]", 1, 4,
     "n3 is under both s0 and s1"},
    {"SwitchName=s0 Nodes=n1\nSwitchName=s1 Nodes=n2\n", "[1,1]", 1, 2,
     "no switch joins s0 and s1"},
    {"SwitchName=s0 Level=0 Nodes=n[1-2]\nSwitchName=t Level=1 Nodes=n[1-2] Switches=s0\n", "[2]",
     2, 2, "does not count uplinks"},
    {"SwitchName=s Nodes=n1\nSwitchName=t Switches=s\nSwitchName=u Switches=t\n"
     "SwitchName=v Switches=u\n",
     "[1]", 4, 1, "from the third up are taken as one"},
};

START_TEST(test_a_switch_tree_is_understood)
{
    write_file("topology.conf", "%s", trees[_i].text);
    g_autoptr(cJSON) result = run_for_json("calibrate topology.conf -o out.xml");
    assert_json(result, "switches.nodes_per_leaf", trees[_i].sizes);
    ck_assert_double_eq(json_number(result, "switches.levels"), trees[_i].n_levels);
    ck_assert_double_eq(json_number(result, "switches.distinct_nodes"), trees[_i].n_nodes);
    ck_assert_double_eq(json_number(result, "devices"), 8 * trees[_i].n_nodes);
    g_autofree char *remarks = json_remarks(result);
    assert_contains(remarks, trees[_i].remark);
}
END_TEST

#define TREE                                                                                       \
    "platform.switches=topology.conf platform.oversubscription=8 "                                 \
    "platform.core_oversubscription=10"

/* A leaf's uplink has 4 x 50 / 8 = 25 GB/s, and a spine's 2 x 25 / 10 = 5 GB/s. */
static const struct {
    const char *nodes;
    double bytes_per_s;
} placements[] = {
    {"a[1-4]", 50e9},       {"a[1-2],b[1-2]", 25e9},  {"a1,b1,a2,b2", 25e9 / 2},
    {"b[1-2],c[2-3]", 5e9}, {"a1,c1,b1,c2", 5e9 / 2}, {"a[4,3,2].example.org,a1", 50e9},
};

START_TEST(test_a_node_list_decides_which_uplinks_are_crossed)
{
    write_machine();
    write_file("topology.conf", "%s", three_levels);
    cJSON_Delete(run_for_json("calibrate topology.conf --platform machine.json --node-devices 1 "
                              "--set platform.oversubscription=8 "
                              "--set platform.core_oversubscription=10 -o out.xml"));
    const char *nodes = placements[_i].nodes;
    assert_ring_rate(open_platform(4, ONE_GPU_NODES TREE " platform.nodelist=%s", nodes),
                     placements[_i].bytes_per_s);
    assert_ring_rate(open_platform(4, "platform=out.xml platform.nodelist=%s", nodes),
                     placements[_i].bytes_per_s);
}
END_TEST

/* Four nodes share a leaf, whose uplink has 25 GB/s. */
static const struct {
    const char *nodes;
    double bytes_per_s;
} numbered[] = {
    {"n[001-004]", 50e9}, {"n[0-3]", 50e9},        {"n[2-5]", 25e9},
    {"n[5-8]", 50e9},     {"n[1,9,2,10]", 12.5e9},
};

START_TEST(test_without_names_nodes_lie_by_their_numbers)
{
    write_machine();
    cJSON_Delete(run_for_json("platform machine.json --devices 12 --set platform.node_devices=1 "
                              "--set platform.oversubscription=8 -o out.xml"));
    static const char *const machines[] = {ONE_GPU_NODES "platform.oversubscription=8",
                                           "platform=out.xml"};
    for (guint i = 0; i < G_N_ELEMENTS(machines); i++)
        assert_ring_rate(
            open_platform(4, "%s platform.nodelist=%s", machines[i], numbered[_i].nodes),
            numbered[_i].bytes_per_s);
}
END_TEST

/* The node of each of the first ten ranks. */
static const char *const host_files[][2] = {
    {"# job 7\nn2\n\nn1 # spare\n", "0000000011"},
    {"n1 slots=2\r\nn2  SLOTS = 3 max_slots=8\r\nn3", "0011122222"},
    {"n1:4\nn2:1\nn3:96\n", "0000122222"},
    {"n1\nn1\nn2\nn3\nn3\nn3\nn4 slots=4\n", "0012223333"},
    {"n[1-5] slots=2\n", "0011223344"},
};

START_TEST(test_a_host_file_gives_each_node_its_slots)
{
    write_machine();
    write_file("hosts", "%s", host_files[_i][0]);
    cJSON_Delete(run_for_json("platform machine.json --devices 40 -o out.xml"));
    static const char *const machines[] = {MACHINE, "platform=out.xml "};
    for (guint i = 0; i < G_N_ELEMENTS(machines); i++) {
        g_autoptr(SimPlatform) platform =
            open_platform(10, "%splatform.hostfile=hosts", machines[i]);
        for (guint rank = 0; rank < 10; rank++)
            ck_assert_uint_eq(platform->places[rank].node, (guint)(host_files[_i][1][rank] - '0'));
    }
}
END_TEST

START_TEST(test_the_nodes_of_a_leaf_fill_its_domains)
{
    write_machine();
    write_file("topology.conf", "%s", three_levels);
    const char *keys = "platform.domain=2 platform.switches=topology.conf";
    g_autoptr(SimPlatform) platform =
        open_platform(5, ONE_GPU_NODES "%s platform.nodelist=a1,a3,c3,a2,b1", keys);
    static const guint domains[] = {0, 1, 2, 0, 3};
    for (guint rank = 0; rank < G_N_ELEMENTS(domains); rank++)
        ck_assert_uint_eq(platform->places[rank].domain, domains[rank]);
    assert_route(platform, 0, 3, "nvlink0_UP nvlink3_DOWN");
    cJSON_Delete(run_for_json("calibrate topology.conf --platform machine.json --set "
                              "platform.node_devices=1 --set platform.domain=2 --set "
                              "platform.nodelist=a1,a3,a2 -o out.xml"));
    g_autoptr(SimPlatform) written = open_platform(3, "platform=out.xml");
    ck_assert_uint_eq(written->places[2].domain, written->places[0].domain);
}
END_TEST

static void write_job(const char *path, const char *platform)
{
    write_json(path,
               "{'model': {'layers': 2, 'hidden': 1024, 'heads': 8, 'ffn': 4096, 'vocab': 1024},"
               " 'seq': 32, 'global_batch': 2, 'parallel': {'dp': 2}, 'platform': {%s}}",
               platform);
}

START_TEST(test_paths_are_relative_to_the_workload_and_are_pinned)
{
    g_mkdir("cluster", 0700);
    write_file("cluster/topo.txt", "%s", pairs);
    write_file("cluster/topology.conf", "%s", three_levels);
    write_file("cluster/hosts", "c2:1\na1:1\n");
    write_job("cluster/job.json",
              "'node_topology': 'topo.txt', 'switches': 'topology.conf', 'hostfile': 'hosts'");
    g_autoptr(Outcome) outcome = run_program("run cluster/job.json");
    assert_contains(outcome->out, "on c2 and 1 more under 2 leaves");
    g_autoptr(Outcome) printed = run_program("run cluster/job.json --resolved");
    g_autoptr(cJSON) resolved = cJSON_Parse(printed->out);
    static const char *const keys[] = {"platform.node_topology", "platform.switches",
                                       "platform.hostfile"};
    for (guint i = 0; i < G_N_ELEMENTS(keys); i++)
        ck_assert(g_path_is_absolute(json_text(resolved, keys[i])));
}
END_TEST

/* The step of a job of two nodes that lies beside another, alone. */
static double time_neighbour_s(const char *nodes)
{
    g_autoptr(cJSON) result =
        run_for_json("run a.json --beside b.json --set platform.nodelist=%s", nodes);
    return json_number(cJSON_GetArrayItem(json_at(result, "beside"), 0), "alone.step_s");
}

START_TEST(test_a_neighbour_takes_the_nodes_that_follow)
{
    write_machine();
    write_file("topology.conf", "%s", three_levels);
    write_job("a.json", "'name': 'machine.json', 'node_devices': 1, 'switches': 'topology.conf', "
                        "'oversubscription': 64");
    write_job("b.json", "");
    g_autoptr(cJSON) near = run_for_json("run a.json --set platform.nodelist=a[1-2]");
    g_autoptr(cJSON) far = run_for_json("run a.json --set platform.nodelist=a1,b1");
    ck_assert_double_gt(json_number(far, "step_s"), 1.5 * json_number(near, "step_s"));
    assert_close(time_neighbour_s("a1,b1,a[2-3]"), json_number(near, "step_s"), 1e-6);
    assert_close(time_neighbour_s("a[1-3],b1"), json_number(far, "step_s"), 1e-6);
}
END_TEST

START_TEST(test_a_neighbour_starts_on_a_node_of_its_own)
{
    write_job("a.json", "");
    write_file("hosts", "rack--n1\nrack--n2\n");
    cJSON_Delete(run_for_json("calibrate hosts -o out.xml"));
    const char *command =
        _i == 0 ? "run a.json --beside a.json --set platform.nodelist="
                : "run a.json --beside a.json --platform out.xml --set platform.nodelist=";
    cJSON_Delete(run_for_json("%srack--n[1-2]", command));
    g_autoptr(Outcome) outcome = run_program("%srack--n2", command);
    assert_contains(outcome->err, "its nodes take 2 ranks, but 4 are needed");
}
END_TEST

/* A ring all-gather on one node, whose NVLinks give 200 GB/s. */
static void write_log(const char *path, const char *before)
{
    g_autoptr(GString) log = g_string_new(before);
    g_string_append(log, "# Collective test starting: all_gather_perf\n");
    for (guint rank = 0; rank < 4; rank++)
        g_string_append_printf(log, "# Rank %u Group 0 Pid 7 on a1 device %u [0x1b]\n", rank, rank);
    g_string_append(log, "# size count type redop root time algbw busbw #wrong\n");
    for (guint size = 1 << 24; size <= 1 << 30; size *= 2) {
        double time_us = 0.75 * size / 200e3;
        g_string_append_printf(log,
                               "%u %u float none -1 %.2f 266.67 200.00 0 %.2f 266.67 200.00 0\n",
                               size, size / 16, time_us, time_us);
    }
    write_file(path, "%s# Out of bounds values : 0 OK\n", log->str);
}

START_TEST(test_logs_are_fitted_on_the_node_of_the_matrix)
{
    write_machine();
    write_even_matrix(4, 12);
    write_file("topology.conf", "%s", three_levels);
    write_file("hosts", "b2\na1\n");
    g_autofree char *matrix = read_file("topo.txt");
    g_autofree char *preamble = g_strconcat(matrix, "\n", NULL);
    write_log("test.log", _i == 0 ? "" : preamble);
    g_autoptr(cJSON) result =
        run_for_json("calibrate hosts test.log topology.conf %s--platform machine.json -o out.xml",
                     _i == 0 ? "topo.txt " : "");
    ck_assert_double_eq(json_number(result, "devices"), 8);
    const cJSON *efficiency = sim_json_member(json_at(result, "constants"), "switch.efficiency");
    assert_close(json_number(efficiency, "after"), 200.0 / (12 * 25), 0.01);
    g_autofree char *xml = read_file("out.xml");
    assert_contains(xml, "<prop id=\"node\" value=\"b2\"/>");
}
END_TEST

#define MATRIX_KEY "--set platform.node_topology=file "
#define TREE_KEY "--set platform.switches=file "
#define HOSTS_KEY "--set platform.hostfile=file "
#define LIST_KEY "--set platform.nodelist="

/* A file, the options, and part of the message. */
static const char *const refusals[][3] = {
    {"hello", MATRIX_KEY, "file: has no header"},
    {"GPU0 GPU1\nGPU0 X NV1\n", MATRIX_KEY, "the row of GPU1 is missing"},
    {"GPU0 GPU1\nGPU0 X\nNV1\nGPU1 NV1 X", MATRIX_KEY, "file:2: the row of GPU0"},
    {"GPU0 GPU1\nGPU0 X OK\nGPU1 OK X", MATRIX_KEY, "\"OK\" is not valid in column 2 of GPU0"},
    {"GPU0 GPU1\nGPU0 X NV1\nGPU1 NV2 X", MATRIX_KEY, "file:3: GPU1 and GPU0 differ"},
    {pairs, MATRIX_KEY "--set platform.nics=2", "platform.nics: platform.node_topology gives"},
    {pairs, MATRIX_KEY "--set platform.domain=8", "platform.domain: platform.node_topology gives"},
    {"BlockName=b1 Nodes=n[1-18]", TREE_KEY, "file:1: BlockName: topology/block is not read"},
    {"SwitchName=s Nodse=n1", TREE_KEY, "did you mean Nodes"},
    {"SwitchName=s Nodes=n1, n2", TREE_KEY, "\"n2\" is not valid"},
    {"SwitchName=s Switches=t", TREE_KEY, "no line defines t"},
    {"SwitchName=s Switches=t\nSwitchName=t Switches=s", TREE_KEY, "lies below itself"},
    {"SwitchName=s Nodes=n1\nSwitchName=s Nodes=n2", TREE_KEY, "file:2: s is defined twice"},
    {"SwitchName=s Nodes=n1", TREE_KEY, "take 8 ranks, but 16 are needed"},
    {"# none", TREE_KEY, "has no switch"},
    {three_levels, TREE_KEY "--set platform.tiers=2", "platform.tiers: platform.switches gives"},
    {three_levels, TREE_KEY "--set platform.sites=2", "platform.sites: is for equal runs"},
    {three_levels, TREE_KEY LIST_KEY "a[04-05]", "file has no node a04"},
    {"n1 slots=x", HOSTS_KEY, "file:1: \"n1 slots=x\" is not valid"},
    {"n1\nn2:0", HOSTS_KEY, "file:2: 0 slots"},
    {"# none\n", HOSTS_KEY, "names no node"},
    {"n1\nn2", HOSTS_KEY LIST_KEY "n[1-2]", "lists the nodes too"},
    {"", LIST_KEY "n[4-1]", "rising ranges"},
    {"", LIST_KEY "n[1-2", "is not valid"},
    {"", LIST_KEY "n[0-999999999]x[0-999999999]", "over the limit"},
    {"", LIST_KEY "a1,b1", "a1 and b1 would be one node"},
    {"", LIST_KEY "a1,login", "login ends in no number"},
    {"", LIST_KEY "n[1-2] --platform tpu-v4", "platform.nodelist: is for NVLink domains"},
};

START_TEST(test_bad_files_and_conflicts_are_refused)
{
    write_file("file", "%s", refusals[_i][0]);
    g_autoptr(Outcome) outcome =
        run_program("collective all_reduce --devices 16 --bytes 1MB %s", refusals[_i][1]);
    ck_assert_int_eq(outcome->status, 2);
    assert_contains(outcome->err, refusals[_i][2]);
}
END_TEST

void add_topology_file_tests(TCase *tests)
{
    add_table_test(tests, test_host_lists_expand_in_order, host_lists);
    add_table_test(tests, test_a_matrix_reads_the_same_however_it_is_pasted, pastes);
    tcase_add_test(tests, test_routes_follow_the_matrix);
    add_table_test(tests, test_a_switch_is_told_from_direct_links, even_nodes);
    tcase_add_test(tests, test_a_peer_gets_the_links_of_its_cell);
    add_table_test(tests, test_a_switch_tree_is_understood, trees);
    add_table_test(tests, test_a_node_list_decides_which_uplinks_are_crossed, placements);
    add_table_test(tests, test_without_names_nodes_lie_by_their_numbers, numbered);
    add_table_test(tests, test_a_host_file_gives_each_node_its_slots, host_files);
    tcase_add_test(tests, test_the_nodes_of_a_leaf_fill_its_domains);
    tcase_add_test(tests, test_paths_are_relative_to_the_workload_and_are_pinned);
    tcase_add_test(tests, test_a_neighbour_takes_the_nodes_that_follow);
    tcase_add_loop_test(tests, test_a_neighbour_starts_on_a_node_of_its_own, 0, 2);
    tcase_add_loop_test(tests, test_logs_are_fitted_on_the_node_of_the_matrix, 0, 2);
    add_table_test(tests, test_bad_files_and_conflicts_are_refused, refusals);
}
