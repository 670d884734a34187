"""How the code runs: compiled kernels, and libraries that keep to this machine."""
