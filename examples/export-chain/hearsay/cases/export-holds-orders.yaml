id: export-holds-orders
entrypoint: POST /exports
scenario: A shopkeeper exports the orders since 1 March, and the file holds both of them
priority: P0
status: live
admitted: { by: maintainer, on: 2026-10-20 }
covers: ["src/**"]
services:
  - name: server
    run: node src/server.js "$HEARSAY_TMP" "$HEARSAY_PORT"
    ready: { port: $HEARSAY_PORT }
  - name: worker
    run: node src/worker.js "$HEARSAY_TMP"
    ready: { log: waiting for jobs }
trigger:
  http:
    method: POST
    url: http://127.0.0.1:$HEARSAY_PORT/exports
    json: { since: "2026-03-01" }
  handle: $.id
expects:
  - target: the row in exports
    probe:
      sql:
        database: $HEARSAY_TMP/shop.db
        query: SELECT state, orders FROM exports WHERE id = $HEARSAY_HANDLE
    wait:
      until: { json_path: "$[0].state", equals: done }
      deadline: 20s
    assert: { json_path: "$[0].orders", equals: 2 }
  - target: the CSV file
    probe: { file: $HEARSAY_TMP/$HEARSAY_HANDLE.csv }
    assert:
      equals: |
        id,item,placed
        2,teapot,2026-03-02
        3,strainer,2026-03-05
constraints: { data: fixtures }
