# The image of every service in docker-compose.yml but Logstash and Grafana. Its context is the repository's root.
ARG BASE_IMAGE=debian:trixie-slim

FROM ${BASE_IMAGE} AS build
RUN apt-get update --quiet && apt-get install --quiet --yes --no-install-recommends ca-certificates git make procps
WORKDIR /src
# The tools and the Go modules come first, so that a change in the source does not fetch them again.
COPY scripts/with-tools.sh scripts/
COPY platform/component/scripts platform/component/scripts
COPY go.mod go.sum ./
RUN scripts/with-tools.sh go node maven -- go mod download
COPY . .
RUN make build

FROM ${BASE_IMAGE}
COPY --from=build /src/bin/helio /usr/local/bin/helio
# A new volume takes its owner from the folder that it is mounted on, so each service's must be here.
RUN useradd --uid 1000 --user-group --home-dir /var/lib/helio helio \
 && helio image container \
 && helio container folders | xargs install --directory --owner helio --group helio --mode 700 \
 && mkdir /etc/helio
ENV HELIO_HOME=/var/lib/helio HELIO_CACHE=/opt/helio HELIO_CONFIG=/etc/helio
USER 1000:1000
ENTRYPOINT ["helio"]
