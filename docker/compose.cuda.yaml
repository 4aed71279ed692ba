# Needs the NVIDIA Container Toolkit.
services:
  server:
    build:
      args:
        BASE: nvidia/cuda:13.0.1-devel-ubuntu24.04
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: all
              capabilities: [gpu]
