# yaml-language-server: $schema=../../docs/test-file.schema.json
version: 1
server: { command: node, args: [../../dist/main/demo-server.js] }
vars: { customer: Night Owl Diner }
tests:
  - name: A new order is found, and can be cancelled
    steps:
      - call: create_order
        args:
          customer: { name: '${customer}' }
          items: [{ sku: filter-roast, quantity: 3 }]
          delivery: { method: pickup, shop: market }
        expect:
          structuredContent.id: { pattern: '^A-\d{4}$' }
          structuredContent.total: 34.50
          structuredContent.placedOn: { format: date }
        save: { id: structuredContent.id }
      - call: search_orders
        args: { customer: '${customer}', status: open }
        expect:
          structuredContent.orders[?@.id == "${id}"].customer: ${customer}
        within: 2s
      - read: orders://order/${id}
        expect:
          contents[0].text.items[0].quantity: 3
    cleanup:
      - call: cancel_order
        args: { id: '${id}' }
        answer: { action: accept, content: { reason: duplicate, refund: false } }
        expect:
          questions[0].message: { pattern: '^Cancel ${id} ' }
          content[0].text: Cancelled ${id} (duplicate), without a refund.

  - name: A search keeps to its limits
    steps:
      - call: search_orders
        args: { limit: 1 }
        expect:
          structuredContent.orders: { minItems: 1, maxItems: 1 }
      - call: search_orders
        args: { limit: 50, minTotal: 100 }
        expect:
          structuredContent.orders[*].total: { minimum: 100 }
      - call: search_orders
        args: { limit: 51 }
        error: true

  - name: What cannot be done is an error
    steps:
      - call: get_order
        args: { id: none }
        error: true
        expect:
          content[0].text: { pattern: no order none }
      - call: cancel_order
        args: { id: A-1001 }
        error: true
        expect:
          content[0].text: { pattern: has shipped }
      - call: sync_warehouse
        error: true
      - read: orders://order/none
        error: true
        expect:
          error.code: -32602

  - name: The reports and the catalog
    steps:
      - call: sales_chart
        args: { measure: units }
        expect:
          content[0].mimeType: image/svg+xml
      - call: export_orders
        args: { seconds: 0 }
        save: { csv: 'content[?@.type == "resource_link"].uri' }
      - read: ${csv}
        expect:
          contents[0].text: { pattern: '^id,customer,status,total\n' }
      - list: tools
        expect:
          tools[?@.name == "cancel_order"].annotations.destructiveHint: true
      - send: completion/complete
        args:
          ref: { type: ref/resource, uri: 'orders://order/{id}' }
          argument: { name: id, value: a-1002 }
        expect:
          completion.values: [A-1002]
