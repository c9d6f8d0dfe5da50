# The file names no processor. This label ties it to llama.cpp's logs of the same machine.
labels: {hardware: ryzen-7950x}
