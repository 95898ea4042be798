/* Scripts as users write them. Each must give all the flags that real bash launches. */
#include <glib/gstdio.h>

#include "scripts.h"

#define JOB "pretrain_gpt.py --num-layers 8 --micro-batch-size 1 "
#define RUN "torchrun --nproc_per_node 8 " JOB
#define TP "--tensor-model-parallel-size "

static const char *const scripts[] = {
    /* choosing a size */
    "SIZE=${1:-13b}\nif [[ $SIZE == 7b ]]; then H=4096\nelif [[ $SIZE == 13b ]]; then H=5120\n"
    "elif [ $SIZE = 70b ]; then H=8192\nelse echo \"no such size: $SIZE\" >&2; exit 1; fi\n" RUN
    "--hidden-size $H",
    "MODEL=Llama-70B\ncase \"${MODEL,,}\" in\n  *-7b|*-8b) TP=1 ;;\n  *-70b)\n    TP=8\n    ;;\n"
    "  *) exit 2\nesac\n" RUN TP "$TP",
    "declare -A WIDTH=([s]=512 [m]=1024)\nWIDTH[\"l\"]=2048\nK=l\n" RUN
    "--hidden-size ${WIDTH[$K]}",
    "tp_7b=2 tp_70b=8 size=70b\nname=tp_$size\n" RUN TP "${!name}",
    "size=7b\neval \"TP=\\${tp_$size:-4}\"\n" RUN TP "$TP",
    "small() { H=512; }\nlarge() { H=4096; }\nPRESET=small\n$PRESET\n" RUN "--hidden-size $H",
    "LAYOUT=4x2\nIFS=x read -r TP PP <<< \"$LAYOUT\"\n" RUN TP
    "$TP --pipeline-model-parallel-size $PP",
    "SIZE=13B\nif (( ${SIZE%B} > 10 )); then TP=4; else TP=1; fi\n" RUN TP "$TP",

    /* defaults and arguments */
    "[ -z \"$TP\" ] && TP=2\n: \"${GBS:=32}\"\n" RUN TP "$TP --global-batch-size $GBS",
    "if [ -z ${TP+x} ]; then TP=4; fi\n" RUN TP "$TP ${FP8:+--fp8-format hybrid}",
    "TP=2\nwhile [[ $# -gt 0 ]]; do case $1 in --tp) TP=$2; shift 2;; *) shift;; esac; done\n" RUN
        TP "$TP",
    "TP=2\nwhile getopts t: o; do case $o in t) TP=$OPTARG;; esac; done\nshift $((OPTIND-1))\n" RUN
        TP "$TP \"$@\"",
    "train() {\n  local tp=${1:-1} mbs=$2\n  shift 2\n  " RUN TP
    "$tp --micro-batch-size $mbs \"$@\"\n}\n"
    "main() { train 4 2 --bf16 \"$@\"; }\nmain \"$@\"",
    "set -euo pipefail\nreadonly TP=2\ndeclare -i GBS=4*TP\nGBS+=8\n" RUN TP
    "$TP --global-batch-size $GBS",

    "TP=2\n[ ] && TP=4\n" RUN TP "$TP",

    /* arithmetic */
    "N=4; G=8\nWORLD=`expr $N \\* $G`\nlet DP=WORLD/2\n" RUN
    "--global-batch-size $(echo \"$DP * 4\" | bc)",
    "export CUDA_VISIBLE_DEVICES=0,1,2,3\nG=$(echo $CUDA_VISIBLE_DEVICES | tr ',' '\\n' | wc -l)\n"
    "torchrun --nproc_per_node $G " JOB,
    "D=0,1\nA=(${D//,/ })\ntorchrun --nproc_per_node ${#A[@]} " JOB,
    "H=4096; F=$(( (8 * H / 3 + 255) / 256 * 256 ))\n" RUN
    "--ffn-hidden-size $F --seq-length $((2**12))",
    "GBS=1\nwhile [ $GBS -lt 100 ]; do GBS=$((GBS * 2)); done\n" RUN "--global-batch-size $GBS",

    /* lists of flags */
    "ARGS=\" \\\n  --hidden-size 512 \\\n  --bf16\"\nSP=true\nif $SP; then ARGS=\"$ARGS "
    "--sequence-parallel\"; fi\n"
    "if [ \"$SP\" = false ]; then ARGS+=' --swiglu'; fi\n" RUN "$ARGS",
    "A=(\n  --hidden-size 512 # isn't final\n  # --swiglu\n  \"--seq-length "
    "64\"\n)\nB=(--fp16)\n" RUN "${A[@]}",
    "ARGS=$(cat <<EOF\n--hidden-size $((2*256))\n--bf16\nEOF\n)\n" RUN "$ARGS",
    "read -r -d '' ARGS <<EOF\n--hidden-size 512\n--bf16\nEOF\n" RUN "$ARGS",
    "ARGS='--bf16 --swiglu'\nARGS=${ARGS/--swiglu/}\n" RUN "$ARGS `# --fp16` $(: --swiglu)",
    "model() { echo --hidden-size 512; echo --bf16; }\n" RUN "$(model)",
    "for f in swiglu bf16; do X=\"$X --$f\"; done\n" RUN "$X",
    RUN "--bf16 \\\n  # --fp8-format hybrid \\\n  --swiglu",
    RUN "--moe-layer-freq '([0]*3+[1]*5)' --pipeline-model-parallel-layout \"Et*3|(t|)*4,L\"",
    RUN "--wandb-exp-name \"try --swiglu next\" --bf16",

    /* what is not run */
    ": <<'END'\n" RUN TP "8\nEND\n" RUN TP "2",
    "if false; then\n" RUN TP "8\nfi\n" RUN TP "2\nexit\nit's all (over",
    "TP=2\n( TP=4 )\necho 8 | read TP\nTP=1 true\n" RUN TP "$TP",
    "usage() {\n  cat <<-EOF\n\tdon't pass --fp16\n\tEOF\n}\ntrap 'echo --swiglu' EXIT\n" RUN,
    "python tools/preprocess_data.py --tokenizer-type Other --vocab-size 5\n" RUN "&& \\\n"
    "python tools/checkpoint/convert.py --bf16 --micro-batch-size 9",
    "echo " RUN TP "8\n" RUN TP "2 2>&1 | tee log.txt",

    "cat >ds.json <<EOF\n${TP:=8}\nEOF\n" RUN TP "${TP:-2}",

    /* other files */
    "HERE=\"$(cd \"$(dirname \"${BASH_SOURCE[0]}\")\" && pwd)\"\n. \"$HERE/conf/site.sh\"\n" RUN TP
    "$TP",
    "cd $(dirname $0)/conf\nsource site.sh\n" RUN TP "$TP",
    "source \"$(dirname \"$(readlink -f \"$0\")\")/conf/site.sh\"\n" RUN TP "$TP",
    "export H=512\nTP=8\nbash conf/inner.sh 64",
    "set -a; source conf/site.sh; H=256; set +a\nbash conf/inner.sh",
    "cat > made.sh <<EOF\n" RUN TP "$((1+1)) \\\\\n --seq-length \\$1\nEOF\nbash made.sh 64",
    RUN "$(cat conf/flags.txt)",

    /* unknown values that reach only flags with no effect */
    "OUT=out/$(date +%F)\nmkdir -p $OUT || exit 1\nADDR=$(scontrol show hostnames "
    "$SLURM_JOB_NODELIST | head -n 1)\n"
    "torchrun --nproc_per_node 8 --master_addr $ADDR --master_port $((RANDOM % 99 + 6000)) " JOB
    "--save $OUT --tensorboard-dir \"$OUT/tb_`hostname`\" --seed $$ --bf16",
    "A=\"--bf16 --save x\"\nif [ -f x/latest ]; then A=\"$A --load x\"; else A=\"--finetune $A\"; "
    "fi\n"
    "[[ -d logs ]] && B=(--log-interval 1)\n" RUN "$A \"${B[@]}\" --swiglu",
    "for f in conf/*.txt; do DATA=\"$DATA 1.0 ${f%.txt}\"; done\n" RUN "--data-path $DATA --bf16",
    "if [ -n \"$WANDB_API_KEY\" ]; then W=\"--wandb-project p\"; fi\n" RUN "$W --bf16",
    "if [ \"$(hostname)\" = head ]; then R=0; else R=1; fi\ntorchrun --nproc_per_node 8 "
    "--node_rank $R " JOB,
    "Z=1\ncat <<EOT > ds.json\n{\"zero_optimization\": {\"stage\": $Z}}\nEOT\n"
    "deepspeed --num_gpus 8 " JOB "--deepspeed --deepspeed_config ds.json --zero-stage $Z",
    "module purge\nconda activate env\neval \"$(conda shell.bash hook)\"\nTP=${TP:-2}\n" RUN TP
    "$TP",

    /* ways to start */
    "export LAUNCHER=\"python -u -m torch.distributed.run --nproc_per_node 8 --nnodes 2 --tee 3\"\n"
    "export CMD=\" `pwd`/" JOB
    "--bf16\"\nsrun --wait=60 bash -c '$LAUNCHER --node_rank 0 $CMD' 2>&1 | tee -a log",
    "cmd=\"" RUN "--save $(date +%s) --bf16\"\necho $cmd\neval $cmd",
    "CMD=(torchrun --nnodes=2 --nproc-per-node=4)\nCMD+=(" JOB
    ")\nNCCL_DEBUG=INFO nohup \"${CMD[@]}\" >log 2>&1 &\nwait",
    "for try in 1 2 3; do " RUN "--seed $try && break; sleep 9; done",
    "n=0\nuntil " RUN "; do n=$((n+1)); sleep 9; done",
};

START_TEST(test_ordinary_script_gives_what_bash_launches)
{
    ck_assert_int_eq(g_mkdir_with_parents("conf", 0700), 0);
    write_file("conf/site.sh", "TP=4\n");
    write_file("conf/flags.txt", "--hidden-size 512\n--bf16\n");
    write_file("conf/inner.sh", RUN "--hidden-size $H --seq-length ${1:-32} " TP "${TP:-1}\n");
    write_file("job.sh", "#!/bin/bash\nbc() { echo $(($(cat))); }\n%s\n", scripts[_i]);
    g_autoptr(cJSON) launches = launch_with_bash("");
    ck_assert_ptr_nonnull(launches->child);

    write_file("job.sh", "#!/bin/bash\n%s\n", scripts[_i]); /* we have our own bc */
    g_autoptr(GError) error = NULL;
    g_autoptr(cJSON) ours = read_job(&error);
    assert_no_error(error);
    ck_assert_int_eq(assert_same_flags(ours, launches->child), 0);
}
END_TEST

void add_ordinary_script_tests(TCase *tests)
{
    add_table_test(tests, test_ordinary_script_gives_what_bash_launches, scripts);
}
