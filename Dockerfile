# Any image that has python3, from 3.10 to 3.15, with its venv module.
ARG BASE_IMAGE=python:3.15-slim

FROM ${BASE_IMAGE} AS build
# hwp adds Korean HWP and HWPX files.
ARG EXTRAS=""
WORKDIR /source
COPY LICENSE README.md pyproject.toml setup.cfg ./
COPY ddg_worker ddg_worker
# Bytecode that is checked by timestamp goes stale when a layer rounds its source's.
RUN python3 -m venv /opt/ddg-worker \
    && /opt/ddg-worker/bin/pip install --no-cache-dir --no-compile ".${EXTRAS:+[$EXTRAS]}" \
    && /opt/ddg-worker/bin/pip uninstall --yes pip setuptools \
    && python3 -m compileall -q -f --invalidation-mode unchecked-hash /opt/ddg-worker/lib
COPY deploy/healthcheck.py /opt/ddg-worker/

FROM ${BASE_IMAGE}
# Languages such as eng,kor add Tesseract, and auto adds Chromium. Both come from apt, and are then turned on.
ARG OCR_LANGUAGES=""
ARG BROWSER=off
# hadolint ignore=DL3008,DL4006,SC2046
RUN set -- $(echo "$OCR_LANGUAGES" | tr ',+_' '  -' | sed -E 's/[^ ]+/tesseract-ocr-&/g') \
    && if [ $# -gt 0 ]; then set -- "$@" tesseract-ocr; fi \
    && if [ "$BROWSER" != off ]; then set -- "$@" chromium; fi \
    && if [ $# -gt 0 ]; then \
        apt-get update && apt-get install -y --no-install-recommends "$@" && rm -rf /var/lib/apt/lists/*; \
    fi
# Python's official images drop the standard library's bytecode, and a read-only root could never cache it.
RUN python3 -c "import compileall, sysconfig; compileall.compile_dir(sysconfig.get_path('stdlib'), quiet=2)"
COPY --from=build /opt/ddg-worker /opt/ddg-worker
# HOST counts only once TRANSPORT names an HTTP transport.
ENV PATH=/opt/ddg-worker/bin:$PATH \
    HOST=0.0.0.0 \
    DDG_OCR_LANGUAGES=$OCR_LANGUAGES \
    DDG_BROWSER=$BROWSER
# A number, so that Kubernetes can verify runAsNonRoot.
USER 10001:10001
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=10s --start-period=15s CMD ["python", "/opt/ddg-worker/healthcheck.py"]
ENTRYPOINT ["ddg-worker"]
