binary: main
build_commit: 5b1c9e2
build_number: 3990
model_desc: llama 3B Q4_K - Medium
time: 2026_03_09-10_11_45.392473744

###############
# User Inputs #
###############

batch_size: 512
ctx_size: 2048
ignore_eos: true
model: gguf/Llama-3.2-3B-Instruct-Q4_K_M.gguf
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

mst_eval: 39.77
mst_p_eval: 5.51
mst_sample: 0.08
n_eval: 511
n_p_eval: 512
n_sample: 512
t_eval_us: 20320678
t_load_us: 535256
t_p_eval_us: 2818665
t_sample_us: 41888
ts_eval: 25.15
ts_p_eval: 181.65
ts_sample: 12223.07
