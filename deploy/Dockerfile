# From the repository's root: docker build -f deploy/Dockerfile -t decider .
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH \
    go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /decider ./cmd/decider

FROM scratch
# For a policy at an https URL.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /decider /decider
USER 65532:65532
# On these addresses the server starts only with tokens, client certificates or
# --allow-unauthenticated.
ENV DECIDER_LISTEN=:7429 DECIDER_HTTP_LISTEN=:7430
EXPOSE 7429 7430
HEALTHCHECK CMD ["/decider", "health"]
ENTRYPOINT ["/decider"]
CMD ["serve"]
