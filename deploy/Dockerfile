# Build from the project's root: docker build -f deploy/Dockerfile -t namesakes .

# The full image has a compiler, for a dependency that has no wheel for this processor.
FROM python:3.11-bookworm AS build
RUN python -m venv /opt/namesakes
WORKDIR /source
COPY requirements.txt .
RUN /opt/namesakes/bin/pip install --no-cache-dir --no-deps -r requirements.txt
COPY . .
RUN /opt/namesakes/bin/pip install --no-cache-dir --no-deps .

FROM python:3.11-slim-bookworm
COPY --from=build /opt/namesakes /opt/namesakes
ENV PATH=/opt/namesakes/bin:$PATH
RUN useradd --uid 10001 --no-log-init --create-home namesakes
USER 10001
WORKDIR /home/namesakes
ENTRYPOINT ["namesakes"]
CMD ["--help"]
