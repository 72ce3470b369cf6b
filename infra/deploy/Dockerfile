# Built from the repository's root: docker build -f infra/deploy/Dockerfile -t todo_bot .
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/source/target \
    cargo build --release --locked -p todo_bot -p reminders_worker \
    && install -D -t /built target/release/todo_bot target/release/reminders_worker

# There is no Postgres in here, so DATABASE_URL must be set.
FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --no-log-init --uid 10001 --user-group --home-dir /var/lib/todo_bot todo_bot \
    && install -d -m 700 -o todo_bot -g todo_bot /var/lib/todo_bot
COPY --from=build /built/ /usr/local/bin/
USER 10001:10001
WORKDIR /var/lib/todo_bot
ENV TG_DATA_DIR=/var/lib/todo_bot
ENTRYPOINT ["todo_bot"]
CMD ["run"]
