appId: app.wirelens.desktop
productName: Wirelens
copyright: Copyright © 2026 Wirelens contributors
artifactName: ${name}-${version}-${os}-${arch}.${ext}
extraMetadata:
  # A deb must name one. The release workflow puts the repository's address here.
  homepage: https://modelcontextprotocol.io
  author: Wirelens contributors

directories:
  output: release
files:
  - dist
  - LICENSE
extraResources:
  - { from: build/bin, to: bin }
electronLanguages: [en, en-US]
# The one native module ships prebuilt.
npmRebuild: false

electronFuses:
  # The command line, the tap, the mock and the demo server are this executable, run as Node.
  runAsNode: true
  # Turned off, Electron takes NODE_EXTRA_CA_CERTS away from Wirelens and from the servers that it starts.
  enableNodeOptionsEnvironmentVariable: true
  enableNodeCliInspectArguments: false
  onlyLoadAppFromAsar: true
  enableEmbeddedAsarIntegrityValidation: true
  grantFileProtocolExtraPrivileges: false
  # Changing a fuse breaks Electron's own signature, and Apple silicon runs nothing without one.
  resetAdHocDarwinSignature: true

fileAssociations:
  - ext: wirelens
    name: Wirelens recording
    description: Wirelens recording
    mimeType: application/x-wirelens
    role: Viewer

mac:
  target: dmg
  # Electron's own limit, from version 44.
  minimumSystemVersion: '13.0'
  category: public.app-category.developer-tools

win:
  target: nsis
nsis:
  oneClick: false
  # File associations need it.
  perMachine: true
  allowToChangeInstallationDirectory: true

linux:
  target: [AppImage, deb]
  category: Development
  synopsis: An inspector for the Model Context Protocol
  maintainer: Wirelens contributors
