models:
  - name: fct_stage_modules
    description: >-
      One row per Alpa candidate stage and module that was profiled. Sizes are per device.
    data_tests:
      - unique_grain: {arguments: {columns: [run_id, start_layer, end_layer, submesh, sharding_config, module]}}
    columns:
      - name: run_id
        data_tests:
          - not_null
          - relationships: {arguments: {to: "ref('dim_runs')", field: run_id}}
        description: "{{ doc('run_id') }}"
      - name: start_layer
        description: "{{ doc('start_layer') }}"
      - name: end_layer
        description: "{{ doc('end_layer') }}"
      - name: submesh
        description: "{{ doc('submesh') }}"
      - name: sharding_config
        description: "{{ doc('sharding_config') }}"
      - name: module
        description: 0 for the forward pass, 1 for the backward pass.
      - name: status
        description: >-
          `complete`, or `failed` where Alpa could not compile or run the module.
      - name: compute_cost_s
        description: Seconds per micro-batch.
      - name: peak_memory_bytes
        description: The module's peak memory.
      - name: temp_buffer_bytes
        description: The module's temporary buffers.
      - name: available_memory_bytes
        description: The memory that the module could use.
      - name: invar_names
        description: The names of the inputs.
      - name: invar_sizes_bytes
        description: The size of each input.
      - name: donated_invars
        description: For each input, whether its memory is given up to an output.
      - name: outvar_names
        description: The names of the outputs.
      - name: outvar_sizes_bytes
        description: The size of each output.
      - name: acc_grad_invars_indices
        description: The positions, from 0, of the inputs that accumulate gradients.
      - name: acc_grad_outvars_indices
        description: The positions, from 0, of the outputs that accumulate gradients.
      - name: initial_var_names
        description: The names of the variables that the whole stage holds throughout.
      - name: initial_var_sizes_bytes
        description: The size of each of those.
