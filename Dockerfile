ARG BASE=debian:bookworm-slim

FROM ${BASE} AS build
WORKDIR /source
COPY build.sh packages.txt ./
RUN ./build.sh packages packages.txt
COPY . .
RUN ./build.sh && strip build/krigd

FROM ${BASE}
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        libcerf1 libcsv3 libjansson4 liblapacke libmicrohttpd12 libnlopt0 libopenblas0-pthread \
        libsqlite3-0 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 10001 --home-dir /data --create-home krigd
COPY --from=build /source/build/krigd /usr/local/bin/krigd
USER 10001
WORKDIR /data
VOLUME /data
# Off loopback a token is required. Pass KRIGD_TOKEN, or krigd makes one.
ENV KRIGD_LISTEN=0.0.0.0:8951 KRIGD_DB=/data/krigd.db OPENBLAS_NUM_THREADS=1
EXPOSE 8951
ENTRYPOINT ["krigd"]
