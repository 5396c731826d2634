ARG BASE=debian:bookworm-slim

FROM ${BASE} AS build
WORKDIR /source
COPY build.sh packages.txt ./
RUN ./build.sh packages packages.txt
COPY . .
RUN deploy/debian/build.sh /package

FROM ${BASE}
COPY --from=build /package/*.deb /tmp/
RUN apt-get update \
    && apt-get install -y --no-install-recommends /tmp/*.deb ca-certificates \
    && rm -rf /var/lib/apt/lists/* /tmp/*.deb \
    && useradd --uid 10001 --user-group --home-dir /data krigd \
    && install -d -m 700 -o krigd -g krigd /data
USER 10001
WORKDIR /data
VOLUME /data
# Off loopback a token is required. Pass KRIGD_TOKEN, or krigd makes one in /data/krigd.db-token.
ENV KRIGD_LISTEN=0.0.0.0:8951 KRIGD_DB=/data/krigd.db OPENBLAS_NUM_THREADS=1
EXPOSE 8951
ENTRYPOINT ["krigd"]
