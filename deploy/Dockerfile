# From the root of a checkout: docker build -f deploy/Dockerfile -t recs .
FROM golang:1.26-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=dev
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X recs/internal/cli.version=${VERSION}" -o /recs ./cmd/recs \
 && mkdir -p /empty/data /empty/tmp

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build --chown=65532:65532 /empty/ /
COPY --from=build /recs /recs
USER 65532:65532
WORKDIR /data
ENV HOME=/data RECS_DATA_DIR=/data RECS_LISTEN=:8080
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["/recs"]
CMD ["serve", "--sync"]
