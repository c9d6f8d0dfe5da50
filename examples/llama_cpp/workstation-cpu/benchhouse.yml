# These logs name no processor. One label ties them to the bandwidth measurement.
labels: {hardware: ryzen-7950x}
