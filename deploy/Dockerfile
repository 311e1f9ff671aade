# The image that compose.yaml runs. By itself it makes no backups and has no HTTPS.
# Settings that you mount must have data = "/var/lib/pbem", and user 10001 must be able to read them.
FROM python:3.11-slim-bookworm AS build
COPY . /src
RUN python -m venv /opt/pbem && /opt/pbem/bin/pip install --no-cache-dir "/src[engine]"

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --no-create-home --home-dir /var/lib/pbem pbem \
    && install -d -o pbem -g pbem -m 700 /etc/pbem /var/lib/pbem /var/backups/pbem /var/cache/pbem
COPY --from=build /opt/pbem /opt/pbem
ENV PATH=/opt/pbem/bin:$PATH \
    PBEM_CONFIG=/etc/pbem/pbem.toml \
    PBEM_DATA=/var/lib/pbem \
    NUMBA_CACHE_DIR=/var/cache/pbem \
    PYTHONUNBUFFERED=1
USER pbem
WORKDIR /var/lib/pbem
# The engine compiles itself now, so that the first game against it need not wait.
RUN python -m pbem.engine.warm_up
VOLUME /var/lib/pbem
ENTRYPOINT ["pbem"]
CMD ["serve"]
