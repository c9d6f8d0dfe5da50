binary: main
build_commit: 5b1c9e2
build_number: 3990
model_desc: llama 1B Q8_0
time: 2026_03_09-10_02_58.636343332

###############
# User Inputs #
###############

batch_size: 2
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

mst_eval: 25.36
mst_p_eval: 13.72
mst_sample: 0.08
n_eval: 511
n_p_eval: 512
n_sample: 512
t_eval_us: 12957209
t_load_us: 648540
t_p_eval_us: 7025269
t_sample_us: 43473
ts_eval: 39.44
ts_p_eval: 72.88
ts_sample: 11777.43
