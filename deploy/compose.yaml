name: ddg-worker

services:
  ddg-worker:
    build: ..
    image: ddg-worker:local
    environment:
      TRANSPORT: streamable-http
      # The name by which other services of this project call it. Loopback names are always admitted.
      DDG_ALLOWED_HOSTS: "ddg-worker:*"
      DDG_AUTH_TOKEN: ${DDG_AUTH_TOKEN:?set it to the token that clients will send}
    ports:
      - "127.0.0.1:8000:8000"
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    mem_limit: 1g
    restart: unless-stopped
    # Above DDG_TIMEOUT, so that calls in flight can finish.
    stop_grace_period: 30s
