binary: main
build_commit: 5b1c9e2
build_number: 3990
model_desc: llama 1B Q8_0
time: 2026_03_09-10_06_52.162803281

###############
# User Inputs #
###############

batch_size: 512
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

mst_eval: 25.45
mst_p_eval: 2.01
mst_sample: 0.09
n_eval: 511
n_p_eval: 512
n_sample: 512
t_eval_us: 13006739
t_load_us: 407941
t_p_eval_us: 1027099
t_sample_us: 44036
ts_eval: 39.29
ts_p_eval: 498.49
ts_sample: 11626.85
