version: "2"

run:
  build-tags: [e2e, hosts]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - lll
    - misspell
    - nilerr
    - noctx
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    errcheck:
      # What is written to a terminal or a buffer has nowhere better to report to.
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        - os.RemoveAll
        - (*os.File).Close
        - (io.Closer).Close
        - (net.Conn).Close
        - (net.Listener).Close
        - (*golang.org/x/crypto/ssh.Session).Close
        - (golang.org/x/crypto/ssh.Channel).Close
    lll:
      line-length: 140
      tab-width: 4
    gocritic:
      enabled-checks: [ruleguard]
      settings:
        ruleguard:
          rules: ${base-path}/scripts/lint/rules.go
          failOn: all
    revive:
      enable-default-rules: true
      rules:
        - name: early-return
    # Imports point one way. Each layer may use those before it:
    # platform < pipelines < agents, alerts, dashboards < insight < provisioning < meta-node < lab < cmd < e2e
    depguard:
      rules:
        platform:
          list-mode: lax
          files: ["${base-path}/platform/**"]
          deny: [{ pkg: helioscope/, desc: platform is the lowest layer }]
          allow: [helioscope/platform/]
        pipelines:
          list-mode: lax
          files: ["${base-path}/pipelines/**"]
          deny: [{ pkg: helioscope/, desc: pipelines may use only platform }]
          allow: [helioscope/platform/, helioscope/pipelines/]
        agents:
          list-mode: lax
          files: ["${base-path}/agents/**", "${base-path}/alerts/**", "${base-path}/dashboards/**"]
          deny: [{ pkg: helioscope/, desc: "agents, alerts and dashboards may use only platform and pipelines" }]
          allow: [helioscope/platform/, helioscope/pipelines/, helioscope/agents/, helioscope/alerts, helioscope/dashboards/]
        insight:
          list-mode: lax
          files: ["${base-path}/insight/**"]
          deny:
            - { pkg: helioscope/provisioning, desc: insight is below provisioning }
            - { pkg: helioscope/meta-node, desc: insight is below meta-node }
            - { pkg: helioscope/lab, desc: insight is below lab }
        provisioning:
          list-mode: lax
          files: ["${base-path}/provisioning/**"]
          deny:
            - { pkg: helioscope/meta-node, desc: provisioning is below meta-node }
            - { pkg: helioscope/lab, desc: provisioning is below lab }
        meta-node:
          list-mode: lax
          files: ["${base-path}/meta-node/**"]
          deny: [{ pkg: helioscope/lab, desc: meta-node is below lab }]
        product:
          list-mode: lax
          files: ["!${base-path}/e2e/**"]
          deny: [{ pkg: helioscope/e2e, desc: the product does not use its test harness }]
        libraries:
          list-mode: lax
          deny: [{ pkg: compress/gzip, desc: use github.com/klauspost/compress/gzip }]
  exclusions:
    rules:
      # procfs suggests netlink for speed. We read the socket table only to name the holder of a busy port, and in a test.
      - linters: [staticcheck]
        text: "SA1019: proc.NetTCP"

formatters:
  enable: [gofmt]
