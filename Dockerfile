ARG BASE=python:3.14-slim
FROM ${BASE}

WORKDIR /srv/shortlist
COPY requirements.txt pyproject.toml app.py ./
COPY core core
COPY components components
COPY assets assets

# The pins act as constraints, so the image holds what the dashboard needs and none of the test tools.
RUN python -m venv /opt/venv \
    && sed 's/\[.*\]//' requirements.txt > /tmp/pins.txt \
    && /opt/venv/bin/pip install --no-cache-dir -c /tmp/pins.txt . \
    && useradd --uid 10001 --create-home shortlist \
    && install -d -o shortlist -m 700 /data

ENV PATH=/opt/venv/bin:$PATH SHORTLIST_DATA=/data MALLOC_ARENA_MAX=2
USER 10001
WORKDIR /home/shortlist
VOLUME /data
EXPOSE 8050
HEALTHCHECK --interval=30s --timeout=10s --start-period=20s CMD ["shortlist", "health"]
CMD ["gunicorn", "-c", "python:components.gunicorn", "-b", "0.0.0.0:8050", "app:server"]
