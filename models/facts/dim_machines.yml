models:
  - name: dim_machines
    description: >-
      One row per machine. Equal processors and GPUs count as one machine, whichever index lists them.
    data_tests:
      - unique_grain: {arguments: {columns: [machine_id]}}
    columns:
      - name: machine_id
        data_tests:
          - not_null
        description: A hash of the processor, its cores and the GPUs.
      - name: name
        description: The processor and the GPUs. It is the hardware of runs that name none themselves.
      - name: cpu_name
        description: The processor.
      - name: architecture
        description: The processor's instruction set.
      - name: physical_cores
        description: How many cores the machine has.
      - name: logical_cores
        description: How many threads its cores run at once.
      - name: max_frequency_mhz
        description: The processor's highest clock rate.
      - name: memory_bytes
        description: The main memory.
      - name: gpu_names
        description: The name of each GPU.
      - name: gpu_memory_bytes
        description: The memory of all GPUs together.
