paths:
  /v1/alerts:
    get:
      operationId: listAlerts
      summary: The latest version of each alert, by falling score, then start, then id.
      parameters:
        - { name: rule, in: query, schema: { type: string } }
        - name: owner
          in: query
          description: As it is shown to you, so masked if clients are.
          schema: { type: string }
        - { name: symbol, in: query, schema: { type: string } }
        - { name: date, in: query, schema: { type: string, format: date } }
        - { name: assignee, in: query, schema: { type: string } }
        - name: state
          in: query
          description: Any of these. SUPERSEDED also matches a superseded alert that has a case.
          explode: false
          schema: { type: array, items: { $ref: "#/components/schemas/QueueState" } }
        - name: after
          in: query
          description: The `next` of the page before.
          schema: { type: string }
        - { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 1000, default: 50 } }
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [alerts, next]
                properties:
                  alerts: { type: array, items: { $ref: "#/components/schemas/QueuedAlert" } }
                  next: { type: [string, "null"], description: Null on the last page. }
  /v1/stream/alerts:
    get:
      operationId: streamAlerts
      summary: Each version of an alert that is published from now on, as server-sent events.
      description: >-
        The event `ready` comes first. Each `alert` holds a LiveAlert, whose owner and summary are
        null if clients are masked. `signed-out` is the last if the session ends. Nothing is sent
        again after a break, so list the alerts after each `ready`.
      responses:
        "200":
          description: The events.
          content:
            text/event-stream:
              schema: { type: string }
components:
  schemas:
    QueueState:
      description: The status of the alert's case. With no case, NEW or SUPERSEDED.
      enum: [NEW, OPEN, ESCALATED, CLOSED, SUPERSEDED]
    LiveAlert:
      type: object
      required: [alert_id, version, status, score, rule, owner, desk, symbol, trading_date, start_ns,
        summary]
      properties:
        alert_id: { type: string }
        version: { type: integer }
        status: { enum: [OPEN, SUPERSEDED] }
        score: { type: integer, minimum: 0, maximum: 100 }
        rule: { type: string }
        owner: { type: [string, "null"] }
        desk: { type: [string, "null"] }
        symbol: { type: string }
        trading_date: { type: string, format: date }
        start_ns: { $ref: "#/components/schemas/Nanos" }
        summary: { type: [string, "null"] }
    QueuedAlert:
      allOf:
        - $ref: "#/components/schemas/LiveAlert"
        - type: object
          required: [state, case_id, assignee, case_step]
          properties:
            state: { $ref: "#/components/schemas/QueueState" }
            case_id: { type: [string, "null"] }
            assignee: { type: [string, "null"] }
            case_step: { type: [integer, "null"], description: The case's latest step. }
