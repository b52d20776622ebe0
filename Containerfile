# faultlens with a toolchain for each of its languages. docs/install.md says how to use it.
FROM rust:1-bookworm AS build
COPY . /source
WORKDIR /source
RUN cargo build --release --locked && dist/notices > NOTICES

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates cmake default-jdk-headless g++ junit4 junit5 make python3 python3-pytest \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home faultlens
COPY --from=build /source/target/release/faultlens /usr/local/bin/
COPY --from=build /source/LICENSE /source/NOTICES /usr/share/doc/faultlens/
USER faultlens
WORKDIR /code
ENTRYPOINT ["faultlens"]
