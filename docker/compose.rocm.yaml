services:
  server:
    build:
      args:
        BASE: rocm/dev-ubuntu-24.04:6.4
    devices: [/dev/kfd, /dev/dri]
    # The number of the host's group, since the image's may differ.
    group_add: ['${RENDER_GID:?set it to the output of: stat -c %g /dev/kfd}']
