#!/bin/sh
# The first process of each container, in the service's folder. It becomes the service.
# When helio describes the service anew it is ended, and the container's restart policy starts it again.
started=$(cat described.sha256) || exit
(
  while [ "$(cat described.sha256)" = "$started" ]; do sleep 2; done
  echo "helio: the configuration has changed, so this service restarts" >&2
  kill "$$"
  # The engine's own grace period covers only the stops that it makes.
  sleep 180
  kill -KILL "$$"
) &
# An image's own variables, such as Grafana's GF_PATHS_DATA, would override the description.
exec env -i /bin/sh run.sh
