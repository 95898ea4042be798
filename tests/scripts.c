/* Launch scripts where bash alone is no judge: the world size, by the manuals of Slurm and of the
 * launchers; what is refused; and pasted text. */
#include "scripts.h"

#define FLAGS                                                                                      \
    "--num-layers 8 --hidden-size 512 --num-attention-heads 8 --vocab-size 1000 --seq-length 128 " \
    "--max-position-embeddings 128 --micro-batch-size 1 --global-batch-size 4096 --bf16 "
#define JOB "pretrain_gpt.py " FLAGS
#define RUN "torchrun --nproc_per_node 8 " JOB
#define TP "--tensor-model-parallel-size "
#define FOUR_NODES "#!/bin/bash\n#SBATCH -N 4\n#SBATCH --gres=gpu:h100:8 # a whole node\n"

/* The job has @devices and @tp, and @remark is a part of what is said about the script. */
static const struct {
    const char *text;
    int devices, tp;
    const char *remark, *options;
} jobs[] = {
    {.text = FOUR_NODES
     "srun torchrun --nnodes $SLURM_NNODES --nproc_per_node $SLURM_GPUS_ON_NODE " JOB,
     32,
     1},
    {.text =
         FOUR_NODES "srun torchrun --nnodes ${SLURM_JOB_NUM_NODES:-1} --nproc_per_node gpu " JOB,
     32,
     1},
    {.text =
         FOUR_NODES "H=($(scontrol show hostnames $SLURM_JOB_NODELIST))\n"
                    "srun torchrun --nnodes ${#H[@]} --master_addr ${H[0]} --nproc_per_node 8 " JOB,
     32,
     1},
    {.text = FOUR_NODES
     "N=$(scontrol show hostnames | wc -l)\nsrun torchrun --nnodes $N:$N --nproc 4 " JOB,
     16,
     1},
    {.text = FOUR_NODES "if [ -n \"$SLURM_JOB_ID\" ]; then N=$SLURM_NNODES; else N=1; fi\n"
                        "torchrun --nnodes $N --nproc_per_node 8 " JOB,
     32,
     1},
    {.text = FOUR_NODES "#SBATCH --ntasks-per-node=8\nsrun -l --container-image $IMAGE python " JOB,
     32,
     1},
    {.text = FOUR_NODES "#SBATCH --ntasks-per-node=8\nCMD=\"python -u $DIR/" JOB
                        "\"\nsrun sh -c \"$CMD\"",
     32,
     1},
    {.text = FOUR_NODES "srun -N2 --ntasks-per-node 8 python " JOB, 16, 1},
    {.text = FOUR_NODES "srun python " JOB, 4, 1, "Slurm gives 32 GPUs, but 4 tasks"},
    {.text = FOUR_NODES "srun " RUN, 8, 1, "Slurm gives 4 nodes, but torchrun's job has 1"},
    {.text = FOUR_NODES "python " JOB, 32, 1, "no launcher is named"},
    {.text = FOUR_NODES FLAGS, 32, 1},
    {.text = "#SBATCH --ntasks=64\nexport WORLD_SIZE=$SLURM_NTASKS\nsrun -J deepspeed python " JOB,
     64,
     1},
    {.text = "#SBATCH --nodes=2\nset -e\n#SBATCH --nodes=8\ntorchrun --nnodes $SLURM_NNODES "
             "--nproc_per_node 8 " JOB,
     16,
     1,
     "job.sh:3: sbatch reads no"},
    {.text = "N=8\nsbatch --nodes $N <<EOF\n#!/bin/bash\n#SBATCH --nodes 2 --ntasks-per-node "
             "4\nsrun python " JOB "\nEOF",
     32,
     1},
    {.text = "sbatch -N 2 --ntasks-per-node 8 --wrap \"srun python " JOB "\"", 16, 1},
    {.text = "export WORLD_SIZE=64\npython " JOB TP "2", 64, 2},
    {.text = "env WORLD_SIZE=16 python " JOB, 16, 1},
    {.text = "WORLD_SIZE=64\npython " JOB TP "2", 2, 2, "world size"},
    {.text = "export WORLD_SIZE=2\ntorchrun --nnodes $WORLD_SIZE --nproc_per_node 8 " JOB, 16, 1},
    {.text = "mpirun -np 16 -x NCCL_DEBUG=INFO --bind-to none ./bind.sh python " JOB, 16, 1},
    {.text = "mpirun --hostfile hosts python " JOB, 16, 1},
    {.text = "deepspeed --hostfile=hosts --num_gpus 4 " JOB, 8, 1},
    {.text = "deepspeed --num_nodes 4 --num_gpus 8 " JOB, 32, 1},
    {.text = "deepspeed --include a:0,1@b:2,3 " JOB, 4, 1},
    {.text = "CUDA_VISIBLE_DEVICES=4,5 deepspeed " JOB, 2, 1},
    {.text = "accelerate launch --num_processes 16 " JOB, 16, 1},
    {.text = "$(which torchrun) --nproc_per_node 2 -m pretrain_gpt " FLAGS, 2, 1},
    {.text = "docker run --gpus all -v $PWD:/w $IMAGE bash -c 'cd /w && " RUN "'", 8, 1},
    {.text =
         "for h in a b; do ssh $h \"cd x; torchrun --nnodes 2 --nproc_per_node 8 " JOB "\" & done",
     16,
     1},

    /* A check of the script's own inputs is taken to pass. */
    {.text = "if [ $# -lt 2 ]; then echo usage; exit 1; fi\n" RUN "--save $1 --data-path $2", 8, 1},
    {.text = "die() { exit 1; }\n[ -z \"$A\" ] && die\n[[ -n $B && -d $B ]] || die\n: ${C:?}\n" RUN
             "--save $A --load $B " TP "${TP:-2}",
     8,
     2},
    {.text = "case $1 in 7b) TP=4;; *) exit 1;; esac\n" RUN TP "$TP", 8, 4},
    {.text = "if [ $RANK = 0 ]; then " RUN "--log-throughput\nelse " RUN "\nfi", 8, 1},
    {.text = "while true; do " RUN "\nsleep 60; done", 8, 1},
    {.text = "TP=2\nsource ~/.bashrc\n. $VENV/bin/activate\n" RUN TP "$TP", 8, 2},
    {.text = "TP=2\nsource /no/such/site-env.sh\n" RUN TP "$TP",
     8,
     2,
     "job.sh:2: site-env.sh is not there"},
    {.text = "source $SITE\nTP=2\n" RUN TP "$TP --save $OUT", 8, 2},
    {.text = "[ -f x ] && TP=2 || TP=4\n" RUN TP "$TP", 8, 4, NULL, "--set parallel.tp=4"},
    {.text = "[ -f x ] && X=--deterministic-mode\n" RUN "$X",
     8,
     1,
     "--deterministic-mode is not modelled"},

    {.text = "D=${D:-\"\"}\n[ -n \"$D\" ] || exit\n" RUN "--data-path $D", 8, 1},
    {.text = "for i in $(seq 1000); do " RUN "&& break; done", 8, 1},
    {.text = "while :; do nvidia-smi >>gpus; sleep 1; done &\n" RUN, 8, 1},
    {.text = "sbatch --dependency=singleton $0\nnsys profile --cuda-graph-trace=node " RUN, 8, 1},

    {.text = RUN TP "2\npython tasks/main.py " FLAGS,
     8,
     2,
     "job.sh:2: this command is taken not to train"},

    {.text = "TP=1\nif [ -f site.sh ]; then source site.sh; fi\n" RUN TP "$TP", 8, 4},
    {.text = "cp job.sh $OUT/; sed -i s/a/b/ ds.json\nsource site.sh\n" RUN TP "$TP", 8, 4},
    {.text = "export NCCL_IB_DISABLE=0 NVTE_FUSED_ATTN=1\n" RUN, 8, 1},
    {.text = "export NCCL_P2P_DISABLE=1\n" RUN, 8, 1, "environment: NCCL_P2P_DISABLE=1"},
    {.text = "CMD='" RUN "'\necho $CMD", 8, 1, "the command in CMD is never run"},

    /* Pasted text */
    {.text = "Here is my command:\n```bash\n$ " RUN "\\ \n " TP "2\n```\nIt\u2019s slow (very).",
     8,
     2,
     "blanks follow"},
    {.text = "torchrun --nproc_per_node 8 pretrain_gpt.py\n  " FLAGS "\n  " TP "2\n", 8, 2},
    {.text = "#!/bin/sh\n" RUN "\n  " TP "2\n", 8, 1, "job.sh:3: bash leaves these flags out"},
    {.text = FLAGS "--nproc_per_node 4\n\"--tensor-model-parallel-size\", \"2\",\n]\n)\n", 4, 2},
    {.text =
         "SAVE=<a folder of yours>\n" RUN "--save $SAVE --data-path <DATA>_text " TP "2 <in >out",
     8,
     2},
};

START_TEST(test_script_gives_its_job)
{
    write_file("site.sh", "TP=4\n");
    write_file("hosts", "# two nodes\na slots=8\nb slots=8\n");
    write_file("job.sh", "%s\n", jobs[_i].text);
    g_autoptr(Outcome) outcome =
        run_program("run job.sh --resolved %s", jobs[_i].options != NULL ? jobs[_i].options : "");
    ck_assert_msg(outcome->status == 0, "%.900s", outcome->err);
    g_autoptr(cJSON) root = cJSON_Parse(outcome->out);
    const cJSON *tp = sim_json_find(root, "parallel.tp");
    ck_assert_int_eq(tp != NULL ? tp->valueint : 1, jobs[_i].tp);
    ck_assert_double_eq(json_number(root, "parallel.dp") * jobs[_i].tp, jobs[_i].devices);
    if (jobs[_i].remark != NULL)
        assert_contains(outcome->err, jobs[_i].remark);
    else
        ck_assert_msg(strstr(outcome->err, "job.sh") == NULL, "%.900s", outcome->err);
}
END_TEST

static const char *const refusals[][2] = {
    {"\nTP=$(nproc)\n" RUN TP "$TP", "is $(nproc) (job.sh:2)"},
    {"N=$1\nTP=$((N * 2))\n" RUN TP "$TP", "is $1 (job.sh:1)"},
    {"TP=2\nif [ -f big ]; then TP=8; fi\n" RUN TP "$TP",
     "$TP (left open by the test at job.sh:2)"},
    {"TP=2\n[ \"$BIG\" = 1 ] && TP=8\n" RUN TP "$TP", "the test at job.sh:2"},
    {"TP=1\nfor f in *.bin; do TP=$((TP * 2)); done\n" RUN TP "$TP", "the test at job.sh:2"},
    {"./probe && exit || TP=$?\n" RUN TP "$TP", "$? (job.sh:1)"},
    {"TP=2\nread TP\n" RUN TP "$TP", "$TP (job.sh:2)"},
    {"A=($X 2)\n" RUN TP "${A[1]}", "$X (job.sh:1)"},
    {"TP=$((8 / 0))\n" RUN TP "$TP", "(job.sh:1)"},
    {"[ -z \"$TP\" ] && exit 1\n" RUN TP "${TP:-2}", "$TP (job.sh:2)"},
    {"grep -q H100 gpus && A=\"--fp8-format hybrid\"\n" RUN "$A",
     "job.sh:2: --fp8-format may be in $A (left open by the test at job.sh:1)"},
    {"A=(--lr 1)\ncase $(hostname) in a*) A+=(--swiglu);; esac\n" RUN "${A[@]}",
     "--swiglu may be in $A"},
    {RUN "$(./more-flags)", "job.sh:1: flags may be in $(./more-flags)"},
    {RUN "--$PRECISION", "job.sh:1: a flag may be in --$PRECISION"},
    {"TP=1\nsource ./absent.sh\n" RUN TP "$TP", "the missing file at job.sh:2"},
    {"source $CONFIG\n" RUN "--log-throughput $MODEL_ARGS", "the missing file at job.sh:1"},
    {"TP=1\neval \"$(./settings)\"\n" RUN TP "$TP", "the unknown text at job.sh:2"},
    {"TP=1\nexport $(xargs <settings)\n" RUN TP "$TP", "job.sh:2"},
    {"[ -f x ] && N='--nnodes 4'\ntorchrun --nproc_per_node 8 $N " JOB,
     "devices (--world-size is $N"},
    {"#SBATCH --nodes=2-4\ntorchrun --nproc_per_node 8 --nnodes $SLURM_NNODES " JOB, "(job.sh:1)"},
    {"deepspeed --hostfile absent --num_gpus 8 " JOB, "missing: devices"},
    {"export WORLD_SIZE=$(nproc)\npython " JOB, "missing: devices"},
    {"for TP in 1 2; do\n" RUN TP "$TP\ndone",
     "job.sh:2: may launch a second job, which differs in --tensor"},
    {"if [ -f x ]; then\n" RUN "\nelse\n" RUN "--swiglu\nfi", "job.sh:4: may launch a second job"},
    {"A='" FLAGS "'\nexit 0\npython pretrain_gpt.py $A", "job.sh:2: the script ends here"},
    {"set -e\nn=0\n((n++))\n" RUN, "job.sh:3: the script ends here"},
    {"A='" FLAGS "'\ntrain() {\n python pretrain_gpt.py $A\n}",
     "job.sh:3: this command is never reached"},
    {"python tools/run_text_generation_server.py " FLAGS, "job.sh:1: this command"},
    {"#!/bin/bash\nsrun bash absent.sh", "job.sh:2: the script that this command starts"},
    {"python -m examples.pretrain_bert " FLAGS, "pretrain_bert.py"},
    {"python examples/multimodal/train.py " FLAGS, "examples/multimodal/train.py"},
    {"python pretrain_qwen2vl.py " FLAGS, "pretrain_qwen2vl.py"},
    {RUN "--stage dpo", "--stage"},
    {RUN "--eval-only", "--eval-only"},
    {"echo TP=2 >a.sh\nsed -i s/2/4/ a.sh\nTP=1\nsource a.sh\n" RUN TP "$TP", "left open"},
    {"echo TP=2 >a.sh\ncp b.sh a.sh\nTP=1\nsource a.sh\n" RUN TP "$TP", "left open"},
    {"echo --swiglu | xargs " RUN, "job.sh:1: flags may be in"},
    {"shopt -s nocasematch\n" RUN, "job.sh:1: \"shopt -s nocasematch\" is not read"},
    {"\neval $(echo " RUN "| sed s/8/4/)", "job.sh:2: this runs text that is not known"},
    {"\nif true; then\n" RUN, "job.sh:2: this command lacks its \"fi\""},
    {"\n" RUN "--save \"x", "job.sh:2: a quote is not closed"},
    {"cat <<EOF\n EOF\n" RUN, "job.sh:1: a here-document has no end"},
    {"declare -n TP=X\n" RUN, "job.sh:1: \"declare -n\" is not read"},
    {"f() { f; }\nf\n" RUN, "job.sh:1: is over the limit"},
    {"source job.sh\n" RUN, "job.sh:1: is over the limit"},
    {"A=x\nwhile :; do A=$A$A; done\n" RUN, "job.sh:2: the script is over the limit"},
    {"for i in {1..999999999}; do :; done\n" RUN, "job.sh:1: the script is over the limit"},
};

START_TEST(test_script_is_refused_with_its_line)
{
    write_file("job.sh", "%s\n", refusals[_i][0]);
    g_autoptr(Outcome) outcome = run_program("run job.sh --resolved");
    assert_contains(outcome->err, refusals[_i][1]);
    ck_assert_int_eq(outcome->status, 2);
}
END_TEST

START_TEST(test_script_is_not_run_and_has_not_our_environment)
{
    write_file("job.sh", "touch ran\necho $(touch ran) >ran\n" RUN TP "${TP:-2}\n");
    g_setenv("TP", "4", TRUE);
    g_autoptr(SimWorkload) workload = load_workload("job.sh");
    g_unsetenv("TP");
    ck_assert_int_eq(workload->parallel.tp, 2);
    ck_assert(!g_file_test("ran", G_FILE_TEST_EXISTS));
}
END_TEST

void add_script_tests(TCase *tests)
{
    add_table_test(tests, test_script_gives_its_job, jobs);
    add_table_test(tests, test_script_is_refused_with_its_line, refusals);
    tcase_add_test(tests, test_script_is_not_run_and_has_not_our_environment);
    add_ordinary_script_tests(tests);
    add_random_script_tests(tests);
    add_argument_table_tests(tests);
}
