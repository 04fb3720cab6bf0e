# NVIDIA's hosted NIM. Its errors carry a message and no code.
name: nvidia
aliases: [nim, nvidia_nim]
sources:
  - error bodies quoted in public bug reports
hosts: [integrate.api.nvidia.com, ai.api.nvidia.com]
