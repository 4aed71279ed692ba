# Put server.toml and its secrets in docker/config, and add your GPU's file:
#   docker compose -f docker/compose.yaml -f docker/compose.cuda.yaml up --build --detach
name: benchgate

services:
  server:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    # An unnamed testbed takes this name, and a new one would start a new history.
    hostname: benchgate
    init: true
    restart: unless-stopped
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - ./config:/etc/benchgate:ro
      - data:/var/lib/benchgate
      # So that it takes turns with a benchgate outside the container.
      - /run/lock:/run/lock
    cap_drop: [ALL]
    security_opt:
      - no-new-privileges=true
      # The sandbox makes a user namespace, mounts in it, and needs a /proc with nothing masked.
      - seccomp=unconfined
      - apparmor=unconfined
      - systempaths=unconfined

volumes:
  data:
