# Any image that has python3, from 3.10 to 3.14, with its venv module.
ARG BASE_IMAGE=python:3.14-slim

FROM ${BASE_IMAGE} AS build
WORKDIR /source
COPY LICENSE README.md pyproject.toml setup.cfg ./
COPY ddg_worker ddg_worker
# Bytecode that is checked by timestamp goes stale when a layer rounds its source's.
RUN python3 -m venv /opt/ddg-worker \
    && /opt/ddg-worker/bin/pip install --no-cache-dir --no-compile . \
    && /opt/ddg-worker/bin/pip uninstall --yes pip setuptools \
    && python3 -m compileall -q -f --invalidation-mode unchecked-hash /opt/ddg-worker/lib
COPY deploy/healthcheck.py /opt/ddg-worker/

FROM ${BASE_IMAGE}
# Python's official images drop the standard library's bytecode, and a read-only root could never cache it.
RUN python3 -c "import compileall, sysconfig; compileall.compile_dir(sysconfig.get_path('stdlib'), quiet=2)"
COPY --from=build /opt/ddg-worker /opt/ddg-worker
# HOST counts only once TRANSPORT names an HTTP transport.
ENV PATH=/opt/ddg-worker/bin:$PATH \
    HOST=0.0.0.0
# A number, so that Kubernetes can verify runAsNonRoot.
USER 10001:10001
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=10s --start-period=15s CMD ["python", "/opt/ddg-worker/healthcheck.py"]
ENTRYPOINT ["ddg-worker"]
