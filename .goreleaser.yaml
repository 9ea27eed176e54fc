version: 2
project_name: pleat

before:
  hooks:
    - rm -rf .tools/manual
    - go run -tags manual ./cmd/pleat .tools/manual
    - sh -c 'gzip -9n .tools/manual/man/*.1'

builds:
  - main: ./cmd/pleat
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    hooks:
      pre: go run ./scripts/notices {{ .Os }} {{ .Arch }} ./cmd/pleat .tools/notices/{{ .Os }}_{{ .Arch }}/THIRD_PARTY_NOTICES.txt
    # One line, because scripts/cross-compile.sh and scripts/release-check.sh read it.
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]

archives:
  - formats: [tar.gz]
    format_overrides:
      - { goos: windows, formats: [zip] }
    wrap_in_directory: true
    files:
      - README*
      - LICENSE
      - docs/*.md
      - { src: ".tools/notices/{{ .Os }}_{{ .Arch }}/THIRD_PARTY_NOTICES.txt", strip_parent: true }
      - { src: .tools/manual/man/*, dst: man, strip_parent: true }
      - { src: .tools/manual/completions/*, dst: completions, strip_parent: true }

nfpms:
  - formats: [deb]
    maintainer: The pleat project
    section: devel
    license: MIT
    description: |-
      Short command output for coding agents
      pleat runs a command, masks its secrets and shows what matters in its output.
      The complete output stays in a local stash, one query away.
    contents:
      - { src: .tools/manual/man/*, dst: /usr/share/man/man1/ }
      - { src: .tools/manual/completions/pleat.bash, dst: /usr/share/bash-completion/completions/pleat }
      - { src: .tools/manual/completions/_pleat, dst: /usr/share/zsh/vendor-completions/_pleat }
      - { src: .tools/manual/completions/pleat.fish, dst: /usr/share/fish/vendor_completions.d/pleat.fish }
      - { src: docs/*.md, dst: /usr/share/doc/pleat/ }
      - { src: LICENSE, dst: /usr/share/doc/pleat/copyright }
      - { src: ".tools/notices/{{ .Os }}_{{ .Arch }}/THIRD_PARTY_NOTICES.txt", dst: /usr/share/doc/pleat/THIRD_PARTY_NOTICES.txt }

changelog:
  disable: true

# Nothing is published: a build only fills dist/.
release:
  disable: true
