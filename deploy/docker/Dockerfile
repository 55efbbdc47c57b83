# NOT BUILT OR RUN. From the top of the repository: docker build -f deploy/docker/Dockerfile -t netkeel .
FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY requirements.lock .
RUN python -m venv /opt/netkeel && /opt/netkeel/bin/pip install --no-cache-dir -r requirements.lock
COPY . .
RUN /opt/netkeel/bin/pip install --no-cache-dir --no-deps .

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --user-group --home-dir /var/lib/netkeel --shell /usr/sbin/nologin netkeel \
    && install -d -m 700 -o netkeel -g netkeel /var/lib/netkeel
COPY --from=build /opt/netkeel /opt/netkeel
ENV PATH=/opt/netkeel/bin:$PATH \
    NETKEEL_HOME=/var/lib/netkeel/store \
    NETKEEL_WORKER_HOME=/var/lib/netkeel/workers \
    CREDENTIALS_DIRECTORY=/run/secrets
USER 10001:10001
WORKDIR /var/lib/netkeel
VOLUME /var/lib/netkeel
EXPOSE 8420
ENTRYPOINT ["netkeel"]
CMD ["serve", "--listen", "0.0.0.0:8420"]
