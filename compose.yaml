# UNTESTED: these containers have never been started.
# Put SAYSO_TOKEN and POSTGRES_PASSWORD in a file .env, then: docker compose up
# Sign in at http://127.0.0.1:8000 with that token.
services:
  sayso:
    build: .
    command:
      - --upstream=openai=https://api.openai.com/v1
      - --upstream=anthropic=https://api.anthropic.com
      - --upstream=gemini=https://generativelanguage.googleapis.com
    environment:
      SAYSO_TOKEN: ${SAYSO_TOKEN:?choose a token of 16 characters or more}
      SAYSO_DATABASE_URL: postgresql://sayso@database/sayso
      PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - sayso:/data
    depends_on:
      database:
        condition: service_healthy
    init: true
    restart: unless-stopped
    stop_grace_period: 30s

  database:
    image: postgres:17
    environment:
      POSTGRES_USER: sayso
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --username=sayso, --host=127.0.0.1]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  sayso:
  database:
