version: "2"

run:
  build-tags: [e2e, hosts]

linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocritic, misspell, nilerr, noctx, nolintlint, revive, unconvert, unparam, usestdlibvars]
  settings:
    errcheck:
      # What is written to a terminal or a buffer has nowhere better to report to.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, (*os.File).Close, (io.Closer).Close, (net.Conn).Close, (net.Listener).Close, os.RemoveAll,
        (*golang.org/x/crypto/ssh.Session).Close, (golang.org/x/crypto/ssh.Channel).Close]
    # Imports point one way. Each layer may use those before it:
    # platform < pipelines < agents, alerts, dashboards < the rest of provisioning < meta-node < cmd
    depguard:
      rules:
        base:
          list-mode: lax
          files: ["**/platform/**"]
          deny: [{ pkg: helioscope/, desc: platform is the lowest layer }]
          allow: [helioscope/platform/]
        pipelines:
          list-mode: lax
          files: ["**/pipelines/**"]
          deny: [{ pkg: helioscope/, desc: pipelines may use only platform }]
          allow: [helioscope/platform/, helioscope/pipelines/]
        agents:
          list-mode: lax
          files: ["**/agents/**", "**/alerts/**", "**/dashboards/**"]
          deny: [{ pkg: helioscope/, desc: "agents, alerts and dashboards may use only platform and pipelines" }]
          allow: [helioscope/platform/, helioscope/pipelines/, helioscope/agents/, helioscope/alerts, helioscope/dashboards/]
        provisioning:
          list-mode: lax
          files: ["**/provisioning/**"]
          deny: [{ pkg: helioscope/meta-node, desc: provisioning is below meta-node }]
        product:
          list-mode: lax
          files: ["!**/e2e/**"]
          deny: [{ pkg: helioscope/e2e, desc: the product does not use its test harness }]
  exclusions:
    rules:
      # procfs suggests netlink for speed. We read the socket table only to name the holder of a busy port, and in a test.
      - linters: [staticcheck]
        text: "SA1019: proc.NetTCP"

formatters:
  enable: [gofmt]
