# From the repository's root: docker build -f configs/deploy/Dockerfile -t ladder .
# The image has no Redis or PostgreSQL, so from v3 it needs redis.url and postgres.url.
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /ladder .

FROM alpine:3
RUN adduser -D -u 10001 ladder && install -d -o ladder -m 0700 /data
COPY --from=build /ladder /usr/local/bin/ladder
USER ladder
ENV LADDER_DATA=/data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=5s --start-period=30s CMD ["wget", "-qO", "/dev/null", "http://127.0.0.1:8080/readyz"]
ENTRYPOINT ["ladder"]
