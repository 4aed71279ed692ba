# docker build -f docker/Dockerfile -t benchgate [--build-arg BASE=IMAGE] .
# BASE is Debian 12 or Ubuntu 24.04, with the toolkit that your project needs:
#   debian:12    nvidia/cuda:13.0.1-devel-ubuntu24.04    rocm/dev-ubuntu-24.04:6.4
ARG BASE=debian:12

FROM ${BASE} AS build
COPY . /src
RUN /src/ci/package

FROM ${BASE}
# What your project's commands need besides CMake, g++ and Google Benchmark.
ARG PACKAGES=""
COPY --from=build /src/build/benchgate_*.deb /tmp/
# A fixed number, so that the host can give this user its files.
RUN useradd --uid 10001 --user-group --home-dir /var/lib/benchgate benchgate \
    && apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        /tmp/benchgate_*.deb cmake curl g++ git-lfs libbenchmark-dev make ninja-build ${PACKAGES} \
    && rm -rf /var/lib/apt/lists/* /tmp/benchgate_*.deb

USER benchgate
VOLUME /var/lib/benchgate
EXPOSE 8080
HEALTHCHECK CMD ["curl", "--fail", "--silent", "--noproxy", "*", "http://127.0.0.1:8080/healthz"]
CMD ["benchgate-server", "--config", "/etc/benchgate/server.toml", "--listen", "0.0.0.0:8080"]
