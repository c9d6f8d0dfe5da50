binary: main
build_commit: 5b1c9e2
build_number: 3990
model_desc: llama 1B Q8_0
time: 2026_03_09-10_04_46.591400507

###############
# User Inputs #
###############

batch_size: 32
ctx_size: 2048
ignore_eos: true
model: gguf/Llama-3.2-1B-Instruct-Q8_0.gguf
n_gpu_layers: 0
n_predict: 512
numa: false
prompt: Summarise this ticket: [the rest is left out]
threads: 16
top_k: 40
top_p: 0.950000

###########
# Timings #
###########

mst_eval: 24.83
mst_p_eval: 2.65
mst_sample: 0.08
n_eval: 511
n_p_eval: 512
n_sample: 512
t_eval_us: 12686921
t_load_us: 683626
t_p_eval_us: 1355395
t_sample_us: 42926
ts_eval: 40.28
ts_p_eval: 377.75
ts_sample: 11927.50
