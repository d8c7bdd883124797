# PostgreSQL, the dashboard and a worker on one machine. docs/deployment.md says what goes into deploy/.env.
name: hearsay

x-hearsay: &hearsay
  build: { context: .., dockerfile: deploy/Dockerfile }
  volumes: ["project:/project"]
  # The tokens and keys that hearsay.yaml names.
  env_file: [{ path: .env, required: false }]
  environment:
    HEARSAY_DATABASE_URL: postgresql://hearsay:${POSTGRES_PASSWORD:?set it in deploy/.env}@database/hearsay
  depends_on:
    database: { condition: service_healthy }
    clone: { condition: service_completed_successfully }
  restart: unless-stopped

services:
  database:
    image: postgres:17
    environment:
      POSTGRES_USER: hearsay
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, hearsay]
      interval: 5s
      retries: 12
    restart: unless-stopped

  # Brings the checkout up to date at every `up`.
  clone:
    <<: *hearsay
    environment:
      REPOSITORY: ${REPOSITORY:?set it in deploy/.env}
    entrypoint: [sh, -c, 'if [ -d .git ]; then git pull --ff-only; else git clone -- "$$REPOSITORY" .; fi']
    depends_on: {}
    restart: "no"

  server:
    <<: *hearsay
    command: [serve, --no-engine, --host, 0.0.0.0]
    # The server has no TLS, so only this machine, or a proxy on it, may reach it.
    ports: ["127.0.0.1:7433:7433"]

  worker:
    <<: *hearsay
    command: [worker, --concurrency, "4"]
    stop_grace_period: 1h
    # The sandbox has to make user namespaces, mount folders and mount its own /proc, and Docker forbids each.
    # An Ubuntu 24.04 host also needs the AppArmor profile in docs/deployment.md.
    security_opt: [seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]

volumes:
  database:
  project:
