# Soulkeep on PostgreSQL and Redis. docs/reference/deployment.md says what to put in .env.
name: soulkeep

x-soulkeep: &soulkeep
  build: .
  restart: unless-stopped
  env_file: .env
  environment:
    DATABASE_URL: postgres://soulkeep:${SOULKEEP_DATABASE_PASSWORD:?set it in .env}@postgres/soulkeep
    CELERY_BROKER_URL: redis://redis:6379/0
    SOULKEEP_SECRET_KEY: ${SOULKEEP_SECRET_KEY:?set it in .env}
    SOULKEEP_LOG_FORMAT: json
    # The superuser's password is in .env for PostgreSQL alone.
    POSTGRES_PASSWORD: ""
  volumes:
    - data:/data
    - models:/models
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

services:
  web:
    <<: *soulkeep
    command: [serve, --host, 0.0.0.0, --no-worker]
    ports: ["127.0.0.1:8000:8000"]

  worker:
    <<: *soulkeep
    command: [worker]
    healthcheck: { disable: true }

  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
      SOULKEEP_DATABASE_PASSWORD: ${SOULKEEP_DATABASE_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql
      - ./deploy/database.sql:/docker-entrypoint-initdb.d/soulkeep.sql:ro
    healthcheck:
      # Over TCP, which stays closed until the script has run.
      test: [CMD, pg_isready, --host, 127.0.0.1]
      interval: 5s
      retries: 12

  redis:
    image: redis:8
    restart: unless-stopped
    # Nothing in it has to outlast a restart.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  models:
  postgres:
