# The image of every service. From the top of a clone:
#   docker build --file deploy/Dockerfile --tag runjury .
# For a private index, give pip its settings and its certificate as secrets, which no layer keeps:
#   --secret id=pip-config,src=pip.conf --secret id=pip-cert,src=ca.crt
ARG PYTHON_IMAGE=docker.io/library/python:3.11-slim

FROM ${PYTHON_IMAGE} AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore
WORKDIR /source
COPY deploy/constraints.txt pyproject.toml README.md ./
COPY contracts contracts
COPY libs libs
COPY services services
# Such as `embeddings`.
ARG EXTRAS=""
# An index with PyTorch's CPU build, for the extra `embeddings`. The default build brings over 4 GB for GPUs.
ARG TORCH_INDEX=""
RUN --mount=type=secret,id=pip-config,target=/etc/pip.conf --mount=type=secret,id=pip-cert \
    if [ -s /run/secrets/pip-cert ]; then export PIP_CERT=/run/secrets/pip-cert; fi \
    && pip install --constraint constraints.txt hatchling \
    && python -m hatchling build --target wheel \
    && python -m venv --without-pip /opt/runjury \
    && add() { pip --python /opt/runjury/bin/python install --only-binary :all: --constraint constraints.txt "$@"; } \
    && if [ -n "$TORCH_INDEX" ]; then add --no-deps --index-url "$TORCH_INDEX" torch; fi \
    && add "$(echo dist/*.whl)${EXTRAS:+[$EXTRAS]}"

FROM ${PYTHON_IMAGE}
# The base image has no bytecode for the standard library, and a read-only process could not keep its own.
RUN python -m compileall -q -x '/(site-packages|tests?)/' "$(python -c 'import os; print(os.path.dirname(os.__file__))')" \
    && useradd --uid 10001 --home-dir /tmp --no-create-home --shell /usr/sbin/nologin runjury
COPY --from=build /opt/runjury /opt/runjury
# Nothing is written outside /tmp.
ENV PATH=/opt/runjury/bin:$PATH HOME=/tmp PYTHONUNBUFFERED=1
WORKDIR /tmp
# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
EXPOSE 4317 8000 9090
ENTRYPOINT ["runjury"]
CMD ["--help"]
