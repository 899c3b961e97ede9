FROM rust:1.96-bookworm AS build
WORKDIR /source
COPY . .
RUN scripts/build

FROM debian:bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates && rm -rf /var/lib/apt/lists/* \
    && useradd --system --create-home --home-dir /data usher
COPY --from=build /source/target/release/usher /usr/local/bin/
USER usher
WORKDIR /data
VOLUME /data
ENV USHER_LISTEN=0.0.0.0:3000
EXPOSE 3000
ENTRYPOINT ["usher"]
CMD ["serve"]
