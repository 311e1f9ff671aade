# A club with HTTPS and nightly backups, on Linux:
#     docker compose run --rm pbem init
#     docker compose up -d
#     docker compose exec pbem pbem check
# To upgrade: git pull, and then docker compose up -d --build
x-pbem: &pbem
  build:
    context: .
    dockerfile: deploy/Dockerfile
  init: true
  restart: unless-stopped
  volumes:
    - settings:/etc/pbem
    - data:/var/lib/pbem
    - backups:/var/backups/pbem

services:
  pbem:
    <<: *pbem
    # On the host's network, the settings and the Caddyfile are the same as without containers.
    network_mode: host
    stop_grace_period: 20s

  caddy:
    image: caddy:2
    command: caddy run --config /etc/pbem/Caddyfile --adapter caddyfile
    network_mode: host
    restart: unless-stopped
    volumes:
      - settings:/etc/pbem:ro
      - certificates:/data
    depends_on: [pbem]

  backup:
    <<: *pbem
    network_mode: none
    entrypoint: [sh, -c]
    command:
      - |
        while sleep $$((86400 - ($$(date +%s) - 4 * 3600) % 86400)); do  # until 04:00 UTC
          pbem backup --keep 14 /var/backups/pbem
        done

volumes:
  settings:
  data:
  backups:
  certificates:
