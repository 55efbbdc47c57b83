# NOT RUN. It passes `docker compose config`. Set it up once, in this folder:
#
#   install -d -m 700 secrets            # The folder guards the files, which the containers' users must read.
#   openssl rand -hex 32 > secrets/passphrase
#   echo "requirepass $(openssl rand -hex 32)" > secrets/valkey.conf
#   chmod 644 secrets/*
#   docker compose run --rm hub init
#   docker compose up -d hub
#
# For a worker as well, once the site ams has devices:
#
#   export NETKEEL_BROKER_URL="redis://:$(cut -d' ' -f2 secrets/valkey.conf)@broker:6379/0"
#   docker compose up -d broker
#   docker compose run --rm -e NETKEEL_BROKER_URL hub broker set
#   docker compose run --rm worker worker init --site ams
#   docker compose run --rm hub worker enrol ams WORKER_KEY
#   docker compose run --rm -e NETKEEL_BROKER_URL worker worker join --site ams HUB_KEY
#   docker compose up -d worker
name: netkeel

x-confined: &confined
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-netkeel: &netkeel
  <<: *confined
  build: {context: ../.., dockerfile: deploy/docker/Dockerfile}
  init: true
  tmpfs: [/tmp]

services:
  hub:
    <<: *netkeel
    command: [serve, --listen, "0.0.0.0:8420"]
    # Plain HTTP, so only this machine may reach it. For others, add --tls-cert and --tls-key.
    ports: ["127.0.0.1:8420:8420"]
    secrets: [netkeel-passphrase]
    volumes: ["store:/var/lib/netkeel"]
    stop_grace_period: 3m
    healthcheck:
      test: [CMD, python, -c, "import httpx; httpx.get('http://127.0.0.1:8420/healthz', trust_env=False).raise_for_status()"]
      interval: 30s
      start_period: 30s

  broker:
    <<: *confined
    image: valkey/valkey:8
    user: valkey
    # It needs no disk: the hub's store is the record of what is still to do.
    command: [valkey-server, /run/secrets/valkey.conf, --save, "", --appendonly, "no"]
    secrets: [valkey.conf]

  # A real worker runs on a machine at its site, and needs the broker's port published, with TLS.
  worker:
    <<: *netkeel
    command: [worker, --site, ams]
    depends_on: [broker]
    volumes: ["worker:/var/lib/netkeel"]
    stop_grace_period: 15m

secrets:
  netkeel-passphrase: {file: secrets/passphrase}
  valkey.conf: {file: secrets/valkey.conf}

volumes:
  store:
  worker:
