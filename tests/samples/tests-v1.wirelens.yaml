version: 1
server: { command: node, args: [../servers/notes-server.js], env: { LEVEL: '${LEVEL:-info}', RATE: 1.10 } }
vars: { text: milk }
environments:
  staging: { server: { url: '${STAGING_URL}' }, vars: { text: oat milk } }
  seeded: { server: { env: { SEED: not yours } } }
tests:
  - name: A new note is found
    steps:
      - call: create_note
        args: { text: '${text}', serial: 9007199254740993 }
        expect:
          structuredContent.id: { format: uuid }
          structuredContent.text: ${text}
        save:
          id: structuredContent.id
          year: { path: structuredContent.createdAt, pattern: '^(\d+)-', type: number }
      - call: list_notes
        expect:
          $.result.structuredContent.notes: { contains: { properties: { id: { const: '${id}' } } } }
          structuredContent.notes[?@.id == "${id}"].createdAt: { pattern: '^${year}-' }
        within: 30s
      - call: delete_note
        args: { id: none }
        error: true
      - list: tools
      - send: ping
        error: allowed
    cleanup:
      - call: delete_note
        args: { id: '${id}' }
        answer: { action: accept, content: { sure: true } }
