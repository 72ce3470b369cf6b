# The bot and its Postgres. Settings go in .env beside this file; see docs/install.md.
name: todo_bot

services:
  bot:
    build:
      context: ../..
      dockerfile: infra/deploy/Dockerfile
    env_file: .env
    environment:
      DATABASE_URL: postgres://todo_bot:${POSTGRES_PASSWORD}@postgres:5432/todo_bot
      TG_DATA_DIR: /var/lib/todo_bot
    # For a model server on the host: OPENAI_BASE_URL=http://host.docker.internal:11434/v1
    extra_hosts: ["host.docker.internal:host-gateway"]
    volumes:
      # The working directory, where `backup` and `restore` keep their files.
      - files:/var/lib/todo_bot
    depends_on:
      postgres:
        condition: service_healthy
    restart: unless-stopped
    init: true
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  postgres:
    # Another major version can't read this volume: move by backup and restore.
    image: postgres:17-bookworm
    environment:
      POSTGRES_USER: todo_bot
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?add a line POSTGRES_PASSWORD=... to .env, of letters and digits}
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C.UTF-8
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets a new volume up answers on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=todo_bot]
      interval: 5s
      retries: 12
    restart: unless-stopped
    stop_grace_period: 1m

volumes:
  files:
  postgres:
