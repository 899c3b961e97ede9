# Usher on PostgreSQL:  POSTGRES_PASSWORD=… docker compose -f deploy/compose.yaml up
# The password goes into a URL, so keep it to letters and digits. The set-up link is in the log.
name: usher

services:
  usher:
    build: ..
    environment:
      USHER_DATABASE: postgres://usher:${POSTGRES_PASSWORD:?choose a password}@database/usher
      USHER_PUBLIC_URL: ${USHER_PUBLIC_URL:-http://127.0.0.1:3000}
      # Passed on when they are set. A proxy on this machine connects from the gateway of Docker's network.
      USHER_TRUSTED_PROXIES:
      USHER_ZONE:
      USHER_LECTURES:
      USHER_TOP_UP:
      USHER_TOSS_SECRET_KEY:
      USHER_SMTP_URL:
      USHER_MAIL_FROM:
      USHER_API_KEY:
    ports:
      - 127.0.0.1:3000:3000
    depends_on:
      database:
        condition: service_healthy
    stop_grace_period: 30s
    restart: unless-stopped

  database:
    image: postgres:17
    environment:
      POSTGRES_USER: usher
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username usher
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  database:
