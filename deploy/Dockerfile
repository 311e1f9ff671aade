# From the top of the checkout:
#     docker build -f deploy/Dockerfile -t pbem .
#     docker run -it --rm -v pbem-settings:/etc/pbem -v pbem-data:/var/lib/pbem \
#         pbem init --address games@example.org
#     docker run -d --name pbem --restart unless-stopped --stop-timeout 20 \
#         -v pbem-settings:/etc/pbem:ro -v pbem-data:/var/lib/pbem pbem
# Settings that you mount yourself must have data = "/var/lib/pbem", and user 10001 must be able to
# read them. To take mail by SMTP, set listen.smtp = "0.0.0.0:8025" and add -p 25:8025.
FROM python:3.11-slim-bookworm AS build
COPY . /src
RUN python -m venv /opt/pbem && /opt/pbem/bin/pip install --no-cache-dir "/src[engine]"

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --no-create-home --home-dir /var/lib/pbem pbem \
    && install -d -o pbem -g pbem -m 700 /etc/pbem /var/lib/pbem /var/cache/pbem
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
