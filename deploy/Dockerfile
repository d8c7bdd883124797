# From the repository's root: docker build -f deploy/Dockerfile -t hearsay .
# The sandbox starts only in a container with the security_opt of compose.yaml.
FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm ci && mkdir /packed && npm pack --pack-destination /packed

# Add your project's toolchain and your agent program in an image that starts from this one.
FROM node:22-bookworm-slim
RUN apt-get update \
  && apt-get install --yes --no-install-recommends bubblewrap ca-certificates git openssh-client tini \
  && rm -rf /var/lib/apt/lists/*
RUN --mount=from=build,source=/packed,target=/packed \
  npm install --global /packed/*.tgz && npm cache clean --force
RUN install --directory --owner node --group node /project
USER node
WORKDIR /project
# tini reaps what agents leave behind, and passes SIGTERM to Hearsay alone, so that running steps can finish.
ENTRYPOINT ["tini", "--", "hearsay"]
CMD ["worker"]
