ARG BASE=python:3.11-slim

FROM ${BASE} AS build
# Extras to install, such as "examples,dask,postgres".
ARG EXTRAS=examples
COPY . /source
RUN python -m venv /opt/cohortlens \
    && /opt/cohortlens/bin/pip install --no-cache-dir --constraint /source/constraints.txt "/source[${EXTRAS}]"

FROM ${BASE}
COPY --from=build /opt/cohortlens /opt/cohortlens
RUN useradd --uid 1000 --create-home cohortlens \
    && install --directory --owner cohortlens --group cohortlens --mode 700 /workspace
# Port forwarding can make any request look local, so in here every request needs an account.
ENV PATH=/opt/cohortlens/bin:$PATH \
    COHORTLENS_HOME=/workspace \
    COHORTLENS_SHARED=1 \
    PYTHONUNBUFFERED=1
USER 1000
WORKDIR /workspace
VOLUME /workspace
EXPOSE 8050
HEALTHCHECK --interval=30s --timeout=10s --start-period=30s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8050); c.request('GET', '/health'); assert c.getresponse().read() == b'ok'"]
CMD ["cohortlens", "--host", "0.0.0.0"]
