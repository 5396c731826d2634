# export KRIGD_TOKEN=$(openssl rand -hex 24)
# docker compose up -d                      the daemon
# docker compose --profile example up       and two workers on an example study
name: krigd

x-confined: &confined
  image: krigd
  build: ../..
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    KRIGD_TOKEN: ${KRIGD_TOKEN:?choose a token}
    KRIGD_URL: http://krigd:8951

services:
  krigd:
    <<: *confined
    restart: unless-stopped
    ports: ["127.0.0.1:8951:8951"]
    volumes: ["data:/data"]
    tmpfs: [/tmp]
    healthcheck:
      test: [CMD, krigctl, status, --patience, "0"]

  create:
    <<: *confined
    profiles: [example]
    depends_on: [krigd]
    entrypoint: [krigctl, create, wing, /usr/share/krigd/example/study.json]

  worker:
    <<: *confined
    profiles: [example]
    depends_on:
      create: {condition: service_completed_successfully}
    deploy: {replicas: 2}
    restart: on-failure:3
    stop_grace_period: 20s
    volumes: ["spool:/data"]
    entrypoint: [krigctl, work, wing, --]
    command: [/usr/share/krigd/example/simulate.sh, "{twist}", "{sweep}"]

volumes:
  data:
  spool:
