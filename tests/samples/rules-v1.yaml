version: 1
rules:
  - { when: 'name:search', times: 1, error: { code: -32603, message: Café closed } }
  - { when: 'name:export', delay: 1.5s }
  - when: name:get_order
    patch:
      $.result.structuredContent.total: 1.0
      $.params.arguments.id: 9007199254740993
  - { when: 'name:report', status: 429, headers: { Retry-After: 7 } }
  - { when: 'name:audit', drop: true }
  - { when: 'name:refund', hold: request }
