"""llama-benchy, which times any server over HTTP. Its table imitates llama-bench's, and shares documents with it."""
